/* Static re-reference interval prediction with two bits and hit priority. A line that was never hit goes
 * before one that was, so a scan does not flush the lines in use. */
#ifndef GM_MEMORY_POLICY_SRRIP_H
#define GM_MEMORY_POLICY_SRRIP_H

#include "models/memory/policy/policy.h"

enum { GM_SRRIP_SOON = 0, GM_SRRIP_LATE = 2, GM_SRRIP_DISTANT = 3 };

static inline void gm_srrip_hit(struct gm_set set, uint32_t way)
{
    set.body->lines[way].policy[0] = GM_SRRIP_SOON;
}

static inline void gm_srrip_fill(struct gm_set set, uint32_t way)
{
    set.body->lines[way].policy[0] = GM_SRRIP_LATE;
}

/* All lines age until one is distant; the first that is goes. */
static inline uint32_t gm_srrip_replace(struct gm_set set, __attribute__((unused)) const uint32_t *random)
{
    struct gm_line *lines = set.body->lines;
    uint32_t victim = 0, farthest = lines[0].policy[0];
    for (uint32_t way = 1; way < set.ways && farthest < GM_SRRIP_DISTANT; way++) {
        victim = lines[way].policy[0] > farthest ? way : victim;
        farthest = lines[victim].policy[0];
    }
    for (uint32_t way = 0; way < set.ways && farthest < GM_SRRIP_DISTANT; way++)
        lines[way].policy[0] += (uint16_t)(GM_SRRIP_DISTANT - farthest);
    gm_srrip_fill(set, victim);
    return victim;
}

#endif
