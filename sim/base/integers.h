/* Integer arithmetic that sizes and masks need. */
#ifndef GM_BASE_INTEGERS_H
#define GM_BASE_INTEGERS_H

#include <stdint.h>

static inline uint32_t gm_divide_up(uint32_t value, uint32_t divisor)
{
    return (uint32_t)(((uint64_t)value + divisor - 1) / divisor);
}

static inline uint64_t gm_round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Bits [first, end) of a 32-bit mask. */
static inline uint32_t gm_bit_range(uint32_t first, uint32_t end)
{
    return (uint32_t)((UINT64_C(1) << end) - (UINT64_C(1) << first));
}

/* Written out because the builtin is a library call on processors that lack the instruction. */
static inline uint32_t gm_bit_count(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24;
}

#endif
