/* Writes back and forgets lines by address: for range operations, and for data that goes round the cache. */
#include "models/memory/lookup.h"

#include <stdlib.h>

static uint32_t marks_concerned(uint32_t actions)
{
    return actions & GM_SWEEP_FORGET ? GM_MARK_HELD : GM_MARK_DIRTY;
}

/* Acts on each line that `granules` touches. Dirty granules that are `overwritten` need no write-back. */
static void sweep_chunk(struct gm_sets *sets, uint32_t chunk, uint32_t granules, uint32_t overwritten,
                        uint32_t actions, struct gm_stream *output)
{
    const struct gm_chunk_place place = gm_place_chunk(sets, chunk);
    struct gm_write_backs write_backs = {0};
    uint32_t marks = 0;
    /* The other lines are looked up too, so that the chunk's marks can be made exact. */
    for (uint32_t rest = UINT32_MAX; rest;) {
        uint32_t line_granules, line_in_chunk = gm_take_part(sets->line, &rest, &line_granules);
        uint32_t *set = gm_set_of(sets, place, line_in_chunk);
        uint32_t way = gm_find_word(set, sets->lanes, place.first_line + line_in_chunk + 1);
        if (way == sets->lanes)
            continue;
        struct gm_line *line = gm_set_lines(set, sets->lanes) + way;
        if (granules & line_granules) {
            line->valid &= ~overwritten;
            if (actions & GM_SWEEP_WRITE_BACK && line->dirty & ~overwritten)
                gm_write_back(sets, set[way], line, &write_backs, output);
            line->dirty = 0;
            if (actions & GM_SWEEP_FORGET)
                set[way] = 0;
        }
        marks |= (set[way] ? GM_MARK_HELD : 0U) | (line->dirty ? GM_MARK_DIRTY : 0U);
    }
    gm_write_backs_push(sets, &write_backs, output);
    sets->marks[chunk] = (uint8_t)marks;
}

static void sweep_set(struct gm_sets *sets, uint32_t *set, uint32_t first_tag, uint32_t tag_count,
                      uint32_t actions, struct gm_stream *output)
{
    /* Flipping the top bit turns the signed comparison into an unsigned one. */
    const gm_u32x16 start = (gm_u32x16)gm_splat((int32_t)(first_tag ^ 0x80000000U));
    const gm_i32x16 limit = gm_splat((int32_t)(tag_count ^ 0x80000000U));
    for (uint32_t first = 0; first < sets->lanes; first += GM_LANES) {
        uint32_t inside = gm_less((gm_i32x16)((gm_u32x16)gm_load(set + first) - start), limit);
        while (inside) {
            uint32_t way = first + gm_take_lane(&inside);
            struct gm_line *line = gm_set_lines(set, sets->lanes) + way;
            /* Taking the whole chunk now keeps its write-back in one piece. */
            if (actions & GM_SWEEP_WRITE_BACK && line->dirty)
                sweep_chunk(sets, (set[way] - 1) >> sets->chunk_shift, UINT32_MAX, 0, actions, output);
            else if (actions & GM_SWEEP_FORGET)
                set[way] = line->dirty = 0;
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

/* Looks up the range's lines or reads through the sets, whichever are fewer. */
static void sweep(struct gm_sets *sets, uint32_t first_chunk, uint32_t chunk_count, uint32_t actions,
                  struct gm_stream *output)
{
    if (first_chunk >= sets->mark_count)
        return;
    chunk_count = (uint32_t)MIN(chunk_count, sets->mark_count - first_chunk);
    if ((uint64_t)chunk_count << sets->chunk_shift <= (uint64_t)sets->set_count * sets->ways) {
        for (uint32_t chunk = first_chunk; chunk < first_chunk + chunk_count; chunk++)
            if (sets->marks[chunk] & marks_concerned(actions))
                sweep_chunk(sets, chunk, UINT32_MAX, 0, actions, output);
        return;
    }
    size_t start = output->access_count;
    for (size_t i = 0; i < sets->set_count; i++)
        sweep_set(sets, sets->words + i * sets->set_words, (first_chunk << sets->chunk_shift) + 1,
                  chunk_count << sets->chunk_shift, actions, output);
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
