/* Finding a line in its set, and writing it back: what the cache's kernels share.
 *
 * Within its chunk, a line goes by its first granule, its `start`. */
#ifndef GM_MEMORY_LOOKUP_H
#define GM_MEMORY_LOOKUP_H

#include "models/memory/sets.h"
#include "sim/base/simd.h"

/* The lines of a chunk take consecutive sets, from `first_set` on, in an order that `twist` permutes. */
struct gm_chunk_place {
    uint32_t first_set, twist;
};

/* Hashing moves and permutes whole chunks, by an amount that changes with each lap round the sets. Any lap
 * still uses each set once, and the lines that a chunk evicts still tend to share a chunk. */
GM_INLINE struct gm_chunk_place gm_place_chunk(const struct gm_sets *sets, uint32_t chunk)
{
    uint32_t first_line = chunk << sets->chunk_shift;
    uint32_t hash = first_line / sets->set_count * 0x9E3779B1U;
    struct gm_chunk_place place = {first_line % sets->set_count, 0};
    if (sets->hash_groups) {
        place.first_set += (uint32_t)((uint64_t)hash * sets->hash_groups >> 32) << sets->chunk_shift;
        place.first_set -= place.first_set >= sets->set_count ? sets->set_count : 0;
        place.twist = (hash ^ hash >> 16) * 0x85EBCA6BU >> 27 & ((1U << sets->chunk_shift) - 1);
    }
    return place;
}

GM_INLINE struct gm_set gm_set_at(const struct gm_sets *sets, uint32_t index)
{
    uint32_t *tags = sets->words + (size_t)index * sets->set_words;
    return (struct gm_set){tags, (struct gm_set_body *)(tags + sets->lanes), sets->ways};
}

GM_INLINE struct gm_set gm_set_of(const struct gm_sets *sets, struct gm_chunk_place place, uint32_t start)
{
    uint32_t index = place.first_set + (start >> sets->line.shift ^ place.twist);
    if (G_UNLIKELY(index >= sets->set_count))
        index %= sets->set_count;
    return gm_set_at(sets, index);
}

/* 0 is the tag of an empty way. */
GM_INLINE uint32_t gm_tag_of(uint32_t chunk, uint32_t start)
{
    return chunk * GM_CHUNK_GRANULES + 1 + start;
}

GM_INLINE uint32_t gm_tag_chunk(uint32_t tag)
{
    return (tag - 1) / GM_CHUNK_GRANULES;
}

/* Compares all ways at once, and gives the first with the tag. */
GM_INLINE bool gm_find_way(const struct gm_sets *sets, struct gm_set set, uint32_t tag, uint32_t *way)
{
    for (uint32_t first = 0; first < sets->lanes; first += GM_LANES) {
        uint32_t equal = gm_equal(gm_load(set.tags + first), gm_splat((int32_t)tag));
        if (equal) {
            *way = first + gm_take_lane(&equal);
            return true;
        }
    }
    return false;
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
GM_INLINE void gm_write_back(const struct gm_sets *sets, uint32_t tag, const struct gm_line *line,
                             struct gm_write_backs *gathered, struct gm_stream *output)
{
    uint32_t chunk = gm_tag_chunk(tag), granules = line->dirty & line->valid;
    if (chunk != gathered->chunk || line->owner != gathered->owner || granules & gathered->granules) {
        gm_write_backs_push(sets, gathered, output);
        gathered->chunk = chunk;
        gathered->owner = line->owner;
    }
    gathered->granules |= granules;
}

#endif
