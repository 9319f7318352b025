/* Division by a number that is known early, as a multiplication: on some processors, several times faster. */
#ifndef GM_BASE_DIVISOR_H
#define GM_BASE_DIVISOR_H

#include <stdint.h>

struct gm_divisor {
    uint64_t reciprocal; /* in units of 2^-63, rounded up */
};

static inline struct gm_divisor gm_divisor_of(uint64_t value)
{
    return (struct gm_divisor){(UINT64_C(1) << 63) / value + 1};
}

/* Exact while the dividend times the divisor is below 2^63. */
static inline uint64_t gm_quotient(uint64_t dividend, struct gm_divisor divisor)
{
    return (uint64_t)((unsigned __int128)(2 * dividend) * divisor.reciprocal >> 64);
}

#endif
