/* What a replacement policy works with.
 *
 * A policy NAME is a header here and an entry of list.h. Its three functions are inlined into the cache:
 *
 *     void gm_NAME_hit(struct gm_ways set, uint32_t way);
 *     void gm_NAME_fill(struct gm_ways set, uint32_t way);
 *     uint32_t gm_NAME_victim(struct gm_ways set, uint32_t *random);
 *
 * Empty ways are filled first, so a victim is asked of full sets only. */
#ifndef GM_MEMORY_POLICY_POLICY_H
#define GM_MEMORY_POLICY_POLICY_H

#include "sim/base/simd.h"

struct gm_ways {
    uint32_t *state; /* a word for each lane, 0 at first */
    uint32_t count;
    uint32_t lanes; /* the count, rounded up to whole vectors */
};

/* The first of `lanes` words that equals `value`, or `lanes`. */
GM_INLINE uint32_t gm_find_word(const uint32_t *words, uint32_t lanes, uint32_t value)
{
    for (uint32_t first = 0; first < lanes; first += GM_LANES) {
        uint32_t equal = gm_equal(gm_load(words + first), gm_splat((int32_t)value));
        if (equal)
            return first + gm_take_lane(&equal);
    }
    return lanes;
}

#endif
