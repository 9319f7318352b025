/* Sixteen 32-bit lanes, for *_kernel.c files.
 *
 * Arithmetic, shifts and __builtin_convertvector work on these types as they are. GCC turns comparisons and
 * broadcasts of vectors wider than a register into scalar code, so those go through the functions here. A
 * lane mask is an integer: bit N stands for lane N. */
#ifndef GM_BASE_SIMD_H
#define GM_BASE_SIMD_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#define GM_LANES 16
#define GM_ALL_LANES 0xffffU

/* With every copy instrumented, a kernel would take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define GM_INLINE static inline
#else
#define GM_INLINE static inline __attribute__((always_inline))
#endif

typedef int32_t gm_i32x16 __attribute__((vector_size(64)));
typedef uint32_t gm_u32x16 __attribute__((vector_size(64)));
typedef float gm_f32x16 __attribute__((vector_size(64)));

#define GM_LANE_NUMBERS ((gm_i32x16){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

/* ---- One register's worth ---- */

#if defined(__AVX512F__)
#define GM_PART_LANES 16
#elif defined(__AVX2__)
#define GM_PART_LANES 8
#else
#define GM_PART_LANES 4
#endif
#define GM_PARTS (GM_LANES / GM_PART_LANES)
#define GM_EACH_PART(part) _Pragma("GCC unroll 4") for (int part = 0; part < GM_PARTS; part++)

typedef int32_t gm_i32_part __attribute__((vector_size(4 * GM_PART_LANES)));

union gm_parts {
    gm_i32x16 whole;
    gm_i32_part part[GM_PARTS];
};

#if defined(__AVX512F__)

GM_INLINE uint32_t gm_part_less(gm_i32_part left, gm_i32_part right)
{
    return _mm512_cmplt_epi32_mask((__m512i)left, (__m512i)right);
}

GM_INLINE uint32_t gm_part_equal(gm_i32_part left, gm_i32_part right)
{
    return _mm512_cmpeq_epi32_mask((__m512i)left, (__m512i)right);
}

GM_INLINE gm_i32_part gm_part_select(uint32_t mask, gm_i32_part chosen, gm_i32_part otherwise)
{
    return (gm_i32_part)_mm512_mask_blend_epi32((__mmask16)mask, (__m512i)otherwise, (__m512i)chosen);
}

#else

GM_INLINE uint32_t gm_part_mask(gm_i32_part truth)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)truth);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((__m128)truth);
#else
    gm_i32_part bits = truth & (gm_i32_part){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

GM_INLINE uint32_t gm_part_less(gm_i32_part left, gm_i32_part right)
{
    return gm_part_mask(left < right);
}

GM_INLINE uint32_t gm_part_equal(gm_i32_part left, gm_i32_part right)
{
    return gm_part_mask(left == right);
}

GM_INLINE gm_i32_part gm_part_select(uint32_t mask, gm_i32_part chosen, gm_i32_part otherwise)
{
    const union gm_parts bits = {{1, 2, 4, 8, 16, 32, 64, 128}};
    gm_i32_part truth = (bits.part[0] & (int32_t)mask) == bits.part[0];
    return (chosen & truth) | (otherwise & ~truth);
}

#endif

/* A lane mask in the form that the processor blends by, for loops in which converting it would be the cost.
 * gm_part_mask turns it back. gm_part_unequal keeps those of its lanes in which the values differ. */
#if defined(__AVX512F__)

typedef __mmask16 gm_part_truth;

GM_INLINE gm_part_truth gm_part_truth_of(uint32_t mask)
{
    return (gm_part_truth)mask;
}

GM_INLINE uint32_t gm_part_mask(gm_part_truth truth)
{
    return truth;
}

GM_INLINE gm_i32_part gm_part_blend(gm_part_truth truth, gm_i32_part chosen, gm_i32_part otherwise)
{
    return gm_part_select(truth, chosen, otherwise);
}

GM_INLINE gm_part_truth gm_part_unequal(gm_part_truth truth, gm_i32_part left, gm_i32_part right)
{
    return _mm512_mask_cmpneq_epi32_mask(truth, (__m512i)left, (__m512i)right);
}

#else

typedef gm_i32_part gm_part_truth;

GM_INLINE gm_part_truth gm_part_truth_of(uint32_t mask)
{
    return gm_part_select(mask, ~(gm_i32_part){0}, (gm_i32_part){0});
}

GM_INLINE gm_i32_part gm_part_blend(gm_part_truth truth, gm_i32_part chosen, gm_i32_part otherwise)
{
    return otherwise ^ ((chosen ^ otherwise) & truth);
}

GM_INLINE gm_part_truth gm_part_unequal(gm_part_truth truth, gm_i32_part left, gm_i32_part right)
{
    return truth & ~(left == right);
}

#endif

GM_INLINE gm_i32_part gm_part_min(gm_i32_part left, gm_i32_part right)
{
#if defined(__AVX512F__)
    return (gm_i32_part)_mm512_min_epi32((__m512i)left, (__m512i)right);
#elif defined(__AVX2__)
    return (gm_i32_part)_mm256_min_epi32((__m256i)left, (__m256i)right);
#else
    return right ^ ((left ^ right) & (left < right));
#endif
}

GM_INLINE gm_i32_part gm_part_max(gm_i32_part left, gm_i32_part right)
{
#if defined(__AVX512F__)
    return (gm_i32_part)_mm512_max_epi32((__m512i)left, (__m512i)right);
#elif defined(__AVX2__)
    return (gm_i32_part)_mm256_max_epi32((__m256i)left, (__m256i)right);
#else
    return left ^ ((left ^ right) & (left < right));
#endif
}

/* Floats, given by their bits, to the nearest integers. */
GM_INLINE gm_i32_part gm_part_round(gm_i32_part bits)
{
#if defined(__AVX512F__)
    return (gm_i32_part)_mm512_cvtps_epi32((__m512)bits);
#elif defined(__AVX2__)
    return (gm_i32_part)_mm256_cvtps_epi32((__m256)bits);
#elif defined(__SSE2__)
    return (gm_i32_part)_mm_cvtps_epi32((__m128)bits);
#else
    float values[GM_PART_LANES];
    memcpy(values, &bits, sizeof values);
    for (int lane = 0; lane < GM_PART_LANES; lane++)
        bits[lane] = (int32_t)__builtin_rintf(values[lane]);
    return bits;
#endif
}

/* ---- For loops that the compiler vectorises ---- */

GM_INLINE size_t gm_whole_vectors(uint32_t count)
{
    return ((size_t)count + GM_PART_LANES - 1) / GM_PART_LANES * GM_PART_LANES;
}

/* Both give `right` where either is not a number. */
GM_INLINE float gm_lesser(float left, float right)
{
    return left < right ? left : right;
}

GM_INLINE float gm_greater(float left, float right)
{
    return left > right ? left : right;
}

/* To the nearest whole number, for magnitudes below 2^51: the sum has no bits to spare for a fraction. */
GM_INLINE double gm_round_double(double value)
{
    return value + 0x1.8p52 - 0x1.8p52;
}

/* ---- Sixteen lanes ---- */

GM_INLINE gm_i32x16 gm_splat(int32_t value)
{
    union gm_parts result;
    GM_EACH_PART (part)
        result.part[part] = value + (gm_i32_part){0};
    return result.whole;
}

GM_INLINE gm_f32x16 gm_splat_float(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (gm_f32x16)gm_splat(bits);
}

/* Neither needs its memory aligned. */
GM_INLINE gm_i32x16 gm_load(const void *memory)
{
    union gm_parts result;
    GM_EACH_PART (part)
        memcpy(&result.part[part], (const char *)memory + (size_t)part * sizeof(gm_i32_part),
               sizeof(gm_i32_part));
    return result.whole;
}

GM_INLINE void gm_store(void *memory, gm_i32x16 lanes)
{
    union gm_parts source = {lanes};
    GM_EACH_PART (part)
        memcpy((char *)memory + (size_t)part * sizeof(gm_i32_part), &source.part[part], sizeof(gm_i32_part));
}

#define GM_DEFINE_COMPARISON(name)                                                               \
    GM_INLINE uint32_t gm_##name(gm_i32x16 left, gm_i32x16 right)                                \
    {                                                                                            \
        union gm_parts lefts = {left}, rights = {right};                                         \
        uint32_t mask = 0;                                                                       \
        GM_EACH_PART (part)                                                                      \
            mask |= gm_part_##name(lefts.part[part], rights.part[part]) << part * GM_PART_LANES; \
        return mask;                                                                             \
    }

/* gm_less(left, right) and gm_equal(left, right) give a lane mask. Order is signed, which is also the order
 * of the bits of floats that are not negative. */
GM_DEFINE_COMPARISON(less)
GM_DEFINE_COMPARISON(equal)

/* gm_min(left, right) works lane by lane, and gm_least(lanes) across them; so do gm_max and gm_greatest. */
#define GM_DEFINE_EXTREME(name, across)                                             \
    GM_INLINE gm_i32x16 gm_##name(gm_i32x16 left, gm_i32x16 right)                  \
    {                                                                               \
        union gm_parts lefts = {left}, rights = {right};                            \
        GM_EACH_PART (part)                                                         \
            lefts.part[part] = gm_part_##name(lefts.part[part], rights.part[part]); \
        return lefts.whole;                                                         \
    }                                                                               \
    GM_INLINE int32_t gm_##across(gm_i32x16 lanes)                                  \
    {                                                                               \
        int32_t values[GM_LANES], extreme = lanes[0];                               \
        gm_store(values, lanes);                                                    \
        for (int lane = 0; lane < GM_LANES; lane++)                                 \
            extreme = gm_scalar_##name(extreme, values[lane]);                      \
        return extreme;                                                             \
    }

GM_INLINE int32_t gm_scalar_min(int32_t left, int32_t right)
{
    return left < right ? left : right;
}

GM_INLINE int32_t gm_scalar_max(int32_t left, int32_t right)
{
    return left > right ? left : right;
}

GM_DEFINE_EXTREME(min, least)
GM_DEFINE_EXTREME(max, greatest)

/* The bits that are set in any lane. */
GM_INLINE uint32_t gm_bits_of_any(gm_i32x16 lanes)
{
#if defined(__AVX512F__)
    return (uint32_t)_mm512_reduce_or_epi32((__m512i)lanes);
#else
    const union gm_parts parts = {lanes};
    gm_i32_part any = {0};
    GM_EACH_PART (part)
        any |= parts.part[part];
    int32_t bits = 0;
    for (int lane = 0; lane < GM_PART_LANES; lane++)
        bits |= any[lane];
    return (uint32_t)bits;
#endif
}

/* The lanes whose top bit is set. */
GM_INLINE uint32_t gm_negative(gm_i32x16 lanes)
{
    return gm_less(lanes, gm_splat(0));
}

GM_INLINE gm_i32x16 gm_select(uint32_t mask, gm_i32x16 chosen, gm_i32x16 otherwise)
{
    union gm_parts result = {chosen}, others = {otherwise};
    GM_EACH_PART (part)
        result.part[part] =
            gm_part_select(mask >> part * GM_PART_LANES, result.part[part], others.part[part]);
    return result.whole;
}

/* To the nearest integers; ties go to the even one. */
GM_INLINE gm_i32x16 gm_round(gm_f32x16 lanes)
{
    union gm_parts result = {(gm_i32x16)lanes};
    GM_EACH_PART (part)
        result.part[part] = gm_part_round(result.part[part]);
    return result.whole;
}

/* Sixteen 16-bit lanes, for bit sets. */
typedef uint16_t gm_u16x16 __attribute__((vector_size(32)));

/* The low half of each lane. */
GM_INLINE gm_u16x16 gm_narrow(gm_i32x16 lanes)
{
#if defined(__AVX512F__)
    return (gm_u16x16)_mm512_cvtepi32_epi16((__m512i)lanes);
#elif defined(__AVX2__)
    union gm_parts low = {lanes & UINT16_MAX};
    return (gm_u16x16)_mm256_permute4x64_epi64(
        _mm256_packus_epi32((__m256i)low.part[0], (__m256i)low.part[1]), 0xd8);
#else
    return __builtin_convertvector(lanes, gm_u16x16);
#endif
}

GM_INLINE uint32_t gm_nonzero(gm_u16x16 lanes)
{
#if defined(__AVX512F__)
    return _mm256_test_epi16_mask((__m256i)lanes, (__m256i)lanes);
#elif defined(__SSE2__)
    __m128i halves[2], zero = _mm_setzero_si128();
    memcpy(halves, &lanes, sizeof halves);
    __m128i empty = _mm_packs_epi16(_mm_cmpeq_epi16(halves[0], zero), _mm_cmpeq_epi16(halves[1], zero));
    return (uint32_t)_mm_movemask_epi8(empty) ^ GM_ALL_LANES;
#else
    return gm_equal(__builtin_convertvector(lanes, gm_i32x16), gm_splat(0)) ^ GM_ALL_LANES;
#endif
}

/* All bits in the lanes of `mask`, and none in the others. */
GM_INLINE gm_u16x16 gm_fill_lanes(uint32_t mask)
{
#if defined(__AVX512F__)
    return (gm_u16x16)_mm256_movm_epi16((__mmask16)mask);
#else
    typedef int16_t signed_lanes __attribute__((vector_size(32)));
    const gm_u16x16 to_top = {32768, 16384, 8192, 4096, 2048, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1};
    return (gm_u16x16)((signed_lanes)(to_top * (uint16_t)mask) >> 15);
#endif
}

/* Sets a lane that is zero to the low bits of `value`, without the stall of going through memory. */
GM_INLINE gm_u16x16 gm_set_lane(gm_u16x16 lanes, uint32_t lane, uint32_t value)
{
#if defined(__AVX512F__)
    return (gm_u16x16)_mm256_mask_set1_epi16((__m256i)lanes, (__mmask16)(1U << lane), (short)value);
#elif defined(__AVX2__)
    static const uint16_t window[2 * GM_LANES] = {[GM_LANES] = UINT16_MAX};
    gm_u16x16 only;
    memcpy(&only, window + GM_LANES - lane, sizeof only);
    return lanes | (only & (uint16_t)value);
#else
    lanes[lane] = (uint16_t)value;
    return lanes;
#endif
}

GM_INLINE uint32_t gm_count_bits(gm_u16x16 lanes)
{
    typedef uint64_t words __attribute__((vector_size(32)));
    words bits = (words)lanes;
    return (uint32_t)(__builtin_popcountll(bits[0]) + __builtin_popcountll(bits[1]) +
                      __builtin_popcountll(bits[2]) + __builtin_popcountll(bits[3]));
}

GM_INLINE uint32_t gm_count_lanes(uint32_t mask)
{
    return (uint32_t)__builtin_popcount(mask);
}

/* Removes the lowest lane from a mask that is not empty, and returns its number. */
GM_INLINE uint32_t gm_take_lane(uint32_t *mask)
{
    uint32_t lane = (uint32_t)__builtin_ctz(*mask);
    *mask &= *mask - 1;
    return lane;
}

#endif
