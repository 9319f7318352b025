/* Least recently used. Lines move down a row each, as far as the line that is hit or off the end, and that
 * frees row 0. */
#ifndef GM_MEMORY_POLICY_LRU_H
#define GM_MEMORY_POLICY_LRU_H

#include "models/memory/policy/policy.h"

#define GM_ORDERED_lru true

GM_INLINE gm_i32_part *gm_row_part(gm_i32x16 *rows, uint32_t row, int part)
{
    return (gm_i32_part *)(rows + row) + part;
}

GM_INLINE void gm_lru_swap(gm_i32_part *here, gm_part_truth moving, gm_i32_part *carried)
{
    const gm_i32_part old = *here;
    *here = gm_part_blend(moving, *carried, old);
    *carried = gm_part_blend(moving, old, *carried);
}

/* It works on one register's worth of lanes at a time, so that the lines being carried stay in registers. It
 * never stops early: that branch could not be predicted, and would cost more than the rows it saved. */
GM_INLINE struct gm_taken gm_lru_take(struct gm_group group, uint32_t lanes, gm_i32x16 tags)
{
    const union gm_parts sought = {tags};
    union gm_parts last_tags, last_states, last_owners;
    uint32_t misses = 0;
    GM_EACH_PART (part) {
        gm_i32_part tag = *gm_row_part(group.tags, 0, part), state = {0}, owner = {0};
        if (!group.plain) {
            state = *gm_row_part(group.states, 0, part);
            owner = *gm_row_part(group.owners, 0, part);
        }
        gm_part_truth moving =
            gm_part_unequal(gm_part_truth_of(lanes >> part * GM_PART_LANES), tag, sought.part[part]);
#pragma GCC unroll 4
        for (uint32_t row = 1; row < group.ways; row++) {
            const gm_i32_part here = *gm_row_part(group.tags, row, part);
            gm_lru_swap(gm_row_part(group.tags, row, part), moving, &tag);
            if (!group.plain) {
                gm_lru_swap(gm_row_part(group.states, row, part), moving, &state);
                gm_lru_swap(gm_row_part(group.owners, row, part), moving, &owner);
            }
            moving = gm_part_unequal(moving, here, sought.part[part]);
        }
        last_tags.part[part] = tag;
        last_states.part[part] = state;
        last_owners.part[part] = owner;
        misses |= gm_part_mask(moving) << part * GM_PART_LANES;
    }
    return (struct gm_taken){
        {last_tags.whole, last_states.whole, last_owners.whole}, lanes ^ misses, gm_splat(0), true};
}

#endif
