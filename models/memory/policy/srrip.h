/* Static re-reference interval prediction with two bits and hit priority. A line that was never hit goes
 * before one that was, so a scan does not flush the lines in use. */
#ifndef GM_MEMORY_POLICY_SRRIP_H
#define GM_MEMORY_POLICY_SRRIP_H

#include "models/memory/policy/policy.h"

enum { GM_SRRIP_SOON = 0, GM_SRRIP_LATE = 2, GM_SRRIP_DISTANT = 3 };

GM_INLINE void gm_srrip_hit(struct gm_ways set, uint32_t way)
{
    set.state[way] = GM_SRRIP_SOON;
}

GM_INLINE void gm_srrip_fill(struct gm_ways set, uint32_t way)
{
    set.state[way] = GM_SRRIP_LATE;
}

GM_INLINE uint32_t gm_srrip_victim(struct gm_ways set, __attribute__((unused)) const uint32_t *random)
{
    uint32_t way;
    /* Lanes past the last way age too, but come last and are never taken. */
    while ((way = gm_find_word(set.state, set.lanes, GM_SRRIP_DISTANT)) >= set.count)
        for (uint32_t first = 0; first < set.lanes; first += GM_LANES)
            gm_store(set.state + first, (gm_load(set.state + first) + gm_splat(1)) & gm_splat(3));
    return way;
}

#endif
