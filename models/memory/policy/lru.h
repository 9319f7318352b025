/* Least recently used. The ways form a ring from oldest to newest, so a replacement only moves its start. */
#ifndef GM_MEMORY_POLICY_LRU_H
#define GM_MEMORY_POLICY_LRU_H

#include "models/memory/policy/policy.h"

enum { GM_LRU_OLDEST };              /* of a set */
enum { GM_LRU_NEWER, GM_LRU_OLDER }; /* of a line */

static inline uint32_t gm_lru_replace(struct gm_set set, __attribute__((unused)) const uint32_t *random)
{
    uint32_t way = set.body->policy[GM_LRU_OLDEST];
    set.body->policy[GM_LRU_OLDEST] = set.body->lines[way].policy[GM_LRU_NEWER];
    return way;
}

static inline void gm_lru_link(struct gm_line *lines, uint32_t older, uint32_t newer)
{
    lines[older].policy[GM_LRU_NEWER] = (uint16_t)newer;
    lines[newer].policy[GM_LRU_OLDER] = (uint16_t)older;
}

static inline void gm_lru_hit(struct gm_set set, uint32_t way)
{
    struct gm_line *lines = set.body->lines;
    uint32_t oldest = set.body->policy[GM_LRU_OLDEST], newer = lines[way].policy[GM_LRU_NEWER];
    if (newer == oldest)
        return;
    if (way == oldest) {
        set.body->policy[GM_LRU_OLDEST] = newer;
        return;
    }
    gm_lru_link(lines, lines[way].policy[GM_LRU_OLDER], newer);
    gm_lru_link(lines, lines[oldest].policy[GM_LRU_OLDER], way);
    gm_lru_link(lines, way, oldest);
}

static inline void gm_lru_fill(struct gm_set set, uint32_t way)
{
    if (!set.body->lines[0].policy[GM_LRU_NEWER])
        for (uint32_t older = 0; older < set.ways; older++)
            gm_lru_link(set.body->lines, older, older + 1 < set.ways ? older + 1 : 0);
    gm_lru_hit(set, way);
}

#endif
