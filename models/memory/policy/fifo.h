/* First in, first out: the order of LRU, which only a miss moves. */
#ifndef GM_MEMORY_POLICY_FIFO_H
#define GM_MEMORY_POLICY_FIFO_H

#include "models/memory/policy/lru.h"

#define GM_ORDERED_fifo true

GM_INLINE struct gm_taken gm_fifo_take(struct gm_group group, uint32_t lanes, gm_i32x16 tags)
{
    struct gm_taken taken = gm_nothing_taken();
    taken.hits = gm_find_rows(group, lanes, tags, &taken.rows);
    taken.lines = gm_lines_at(group, taken.hits, taken.rows);
    if (lanes != taken.hits)
        taken.lines =
            gm_select_lines(taken.hits, taken.lines, gm_lru_take(group, lanes ^ taken.hits, tags).lines);
    return taken;
}

#endif
