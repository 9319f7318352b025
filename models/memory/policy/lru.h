/* Least recently used. Each way has a rank, 0 for the latest. The state is the rank XOR the way's number, so
 * that zeros are a valid order; lanes past the last way rank after it and never move. */
#ifndef GM_MEMORY_POLICY_LRU_H
#define GM_MEMORY_POLICY_LRU_H

#include "models/memory/policy/policy.h"

GM_INLINE void gm_lru_hit(struct gm_ways set, uint32_t way)
{
    gm_i32x16 old_rank = gm_splat((int32_t)(set.state[way] ^ way));
    for (uint32_t first = 0; first < set.lanes; first += GM_LANES) {
        gm_i32x16 numbers = GM_LANE_NUMBERS + gm_splat((int32_t)first);
        gm_i32x16 ranks = gm_load(set.state + first) ^ numbers;
        gm_i32x16 aged = gm_select(gm_less(ranks, old_rank), ranks + gm_splat(1), ranks);
        gm_store(set.state + first, gm_select(gm_equal(ranks, old_rank), gm_splat(0), aged) ^ numbers);
    }
}

GM_INLINE void gm_lru_fill(struct gm_ways set, uint32_t way)
{
    gm_lru_hit(set, way);
}

GM_INLINE uint32_t gm_lru_victim(struct gm_ways set, __attribute__((unused)) const uint32_t *random)
{
    for (uint32_t first = 0;; first += GM_LANES) {
        gm_i32x16 ranks = gm_load(set.state + first) ^ (GM_LANE_NUMBERS + gm_splat((int32_t)first));
        uint32_t last = gm_equal(ranks, gm_splat((int32_t)set.count - 1));
        if (last)
            return first + gm_take_lane(&last);
    }
}

#endif
