/* Tree pseudo-LRU, for any number of ways. Each node halves a range of ways, and is stored at the first way
 * of its upper half; it is 1 if the victim lies in that half. */
#ifndef GM_MEMORY_POLICY_PLRU_H
#define GM_MEMORY_POLICY_PLRU_H

#include "models/memory/policy/policy.h"

static inline void gm_plru_hit(struct gm_set set, uint32_t way)
{
    for (uint32_t low = 0, high = set.ways; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        set.body->lines[middle].policy[0] = way < middle;
        low = way < middle ? low : middle;
        high = way < middle ? middle : high;
    }
}

#define gm_plru_fill gm_plru_hit

static inline uint32_t gm_plru_replace(struct gm_set set, __attribute__((unused)) const uint32_t *random)
{
    uint32_t low = 0;
    for (uint32_t high = set.ways; high - low > 1;) {
        uint32_t middle = (low + high) / 2, upper = set.body->lines[middle].policy[0];
        set.body->lines[middle].policy[0] = !upper;
        low = upper ? middle : low;
        high = upper ? high : middle;
    }
    return low;
}

#endif
