/* Finding a line in its set, and writing it back: what the cache's kernels share. */
#ifndef GM_MEMORY_LOOKUP_H
#define GM_MEMORY_LOOKUP_H

#include "models/memory/policy/policy.h"
#include "models/memory/sets.h"

/* The lines of a chunk take consecutive sets, from `first_set` on, in an order that `twist` permutes. */
struct gm_chunk_place {
    uint32_t first_line, first_set, twist;
};

/* Hashing moves and permutes whole chunks, by an amount that changes with each lap round the sets. Any lap
 * still uses each set once, and the lines that a chunk evicts still tend to share a chunk. */
GM_INLINE struct gm_chunk_place gm_place_chunk(const struct gm_sets *sets, uint32_t chunk)
{
    uint32_t first_line = chunk << sets->chunk_shift;
    uint32_t hash = first_line / sets->set_count * 0x9E3779B1U;
    struct gm_chunk_place place = {first_line, first_line % sets->set_count, 0};
    if (sets->hash_groups) {
        place.first_set += (uint32_t)((uint64_t)hash * sets->hash_groups >> 32) << sets->chunk_shift;
        place.first_set -= place.first_set >= sets->set_count ? sets->set_count : 0;
        place.twist = (hash ^ hash >> 16) * 0x85EBCA6BU >> 27 & ((1U << sets->chunk_shift) - 1);
    }
    return place;
}

GM_INLINE uint32_t *gm_set_of(const struct gm_sets *sets, struct gm_chunk_place place, uint32_t line_in_chunk)
{
    uint32_t set = place.first_set + (line_in_chunk ^ place.twist);
    if (G_UNLIKELY(set >= sets->set_count))
        set %= sets->set_count;
    return sets->words + set * sets->set_words;
}

GM_INLINE struct gm_line *gm_set_lines(uint32_t *set, uint32_t lanes)
{
    return (struct gm_line *)(set + 2 * (size_t)lanes);
}

/* Write-backs of one chunk and owner, gathered into one access. */
struct gm_write_backs {
    uint32_t chunk, granules;
    gm_owner owner;
};

GM_INLINE void gm_write_backs_push(const struct gm_sets *sets, struct gm_write_backs *gathered,
                                   struct gm_stream *output)
{
    if (gathered->granules)
        gm_stream_push(output, gm_whole_access(gathered->chunk, gathered->granules, gathered->owner,
                                               GM_OP_WRITE, sets->next));
    gathered->granules = 0;
}

/* A dirty sector goes whole, as far as it is valid. */
GM_INLINE void gm_write_back(const struct gm_sets *sets, uint32_t tag, struct gm_line *line,
                             struct gm_write_backs *gathered, struct gm_stream *output)
{
    uint32_t chunk = (tag - 1) >> sets->chunk_shift;
    uint32_t granules = gm_granules_widen(sets->sector, line->dirty) & line->valid;
    if (chunk != gathered->chunk || line->owner != gathered->owner || granules & gathered->granules) {
        gm_write_backs_push(sets, gathered, output);
        gathered->chunk = chunk;
        gathered->owner = line->owner;
    }
    gathered->granules |= granules;
    line->dirty = 0;
}

#endif
