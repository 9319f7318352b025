/* Writes back and forgets lines by address: for range operations, and for data that goes round the cache. */
#include "models/memory/lookup.h"

#include <stdlib.h>

static uint32_t marks_concerned(uint32_t actions)
{
    return actions & GM_SWEEP_FORGET ? GM_MARK_HELD : GM_MARK_DIRTY;
}

GM_INLINE void forget(struct gm_set set, uint32_t way)
{
    set.tags[way] = set.body->lines[way].dirty = 0;
    set.body->line_count--;
}

/* Acts on each line that `granules` touches. Dirty granules that are `overwritten` need no write-back. */
static void sweep_chunk(struct gm_sets *sets, uint32_t chunk, uint32_t granules, uint32_t overwritten,
                        uint32_t actions, struct gm_stream *output)
{
    const struct gm_chunk_place place = gm_place_chunk(sets, chunk);
    struct gm_write_backs write_backs = {0};
    uint32_t marks = 0;
    /* The other lines are looked up too, so that the chunk's marks can be made exact. */
    for (uint32_t start = 0, way; start < GM_CHUNK_GRANULES; start += 1U << sets->line.shift) {
        const struct gm_set set = gm_set_of(sets, place, start);
        if (!gm_find_way(sets, set, gm_tag_of(chunk, start), &way))
            continue;
        struct gm_line *line = &set.body->lines[way];
        if (granules & sets->line.first << start) {
            line->valid &= ~overwritten;
            if (actions & GM_SWEEP_WRITE_BACK && line->dirty)
                gm_write_back(sets, set.tags[way], line, &write_backs, output);
            line->dirty = 0;
            if (actions & GM_SWEEP_FORGET)
                forget(set, way);
        }
        marks |= (set.tags[way] ? GM_MARK_HELD : 0U) | (line->dirty ? GM_MARK_DIRTY : 0U);
    }
    gm_write_backs_push(sets, &write_backs, output);
    sets->marks[chunk] = (uint8_t)marks;
}

static void sweep_set(struct gm_sets *sets, struct gm_set set, uint32_t first_tag, uint32_t tag_count,
                      uint32_t actions, struct gm_stream *output)
{
    /* Flipping the top bit turns the signed comparison into an unsigned one. */
    const gm_u32x16 start = (gm_u32x16)gm_splat((int32_t)(first_tag ^ 0x80000000U));
    const gm_i32x16 limit = gm_splat((int32_t)(tag_count ^ 0x80000000U));
    for (uint32_t first = 0; first < sets->lanes; first += GM_LANES) {
        uint32_t inside = gm_less((gm_i32x16)((gm_u32x16)gm_load(set.tags + first) - start), limit);
        while (inside) {
            uint32_t way = first + gm_take_lane(&inside);
            /* Taking the whole chunk now keeps its write-back in one piece. */
            if (actions & GM_SWEEP_WRITE_BACK && set.body->lines[way].dirty)
                sweep_chunk(sets, gm_tag_chunk(set.tags[way]), UINT32_MAX, 0, actions, output);
            else if (actions & GM_SWEEP_FORGET && set.tags[way])
                forget(set, way);
        }
    }
}

static int compare_addresses(const void *left, const void *right)
{
    const struct gm_access *a = left, *b = right;
    if (a->chunk != b->chunk)
        return a->chunk < b->chunk ? -1 : 1;
    return (a->granules > b->granules) - (a->granules < b->granules);
}

/* Looks up the range's lines, or reads through the sets if those are fewer. */
static void sweep(struct gm_sets *sets, uint32_t first_chunk, uint32_t chunk_count, uint32_t actions,
                  struct gm_stream *output)
{
    if (first_chunk >= sets->mark_count)
        return;
    chunk_count = (uint32_t)MIN(chunk_count, sets->mark_count - first_chunk);
    if ((uint64_t)chunk_count << sets->chunk_shift <= sets->set_count) {
        for (uint32_t chunk = first_chunk; chunk < first_chunk + chunk_count; chunk++)
            if (sets->marks[chunk] & marks_concerned(actions))
                sweep_chunk(sets, chunk, UINT32_MAX, 0, actions, output);
        return;
    }
    size_t start = output->access_count;
    for (uint32_t i = 0; i < sets->set_count; i++)
        sweep_set(sets, gm_set_at(sets, i), gm_tag_of(first_chunk, 0), chunk_count * GM_CHUNK_GRANULES,
                  actions, output);
    qsort(output->accesses + start, output->access_count - start, sizeof *output->accesses,
          compare_addresses);
}

static void snoop(struct gm_sets *sets, const struct gm_access *accesses, size_t count,
                  struct gm_stream *output)
{
    for (const struct gm_access *access = accesses; access < accesses + count; access++) {
        uint32_t actions = GM_SWEEP_WRITE_BACK | (access->op == GM_OP_READ ? 0U : GM_SWEEP_FORGET);
        if (access->chunk < sets->mark_count && sets->marks[access->chunk] & marks_concerned(actions))
            sweep_chunk(sets, access->chunk, access->granules,
                        access->op == GM_OP_WRITE ? access->granules : 0, actions, output);
    }
}

const struct gm_sweeper GM_KERNEL(gm_sets_sweeper) = {sweep, snoop};
