/* Serves accesses line by line, comparing all ways of a set at once. The loop is specialised for each policy,
 * for each operation, and for sets that fit one vector. */
#include "models/memory/lookup.h"
#include "models/memory/policy/list.h"

#define AS_ENUM(name) POLICY_##name,
enum policy { GM_POLICIES(AS_ENUM) };

/* A private copy of the cache's constants and counts, which the compiler can keep in registers. */
struct server {
    struct gm_sets sets;
    enum policy policy;
    struct gm_write_backs write_backs;
    struct gm_stream *output;
    uint64_t misses, fills;
};

GM_INLINE struct gm_ways ways_of(const struct server *server, uint32_t *set)
{
    return (struct gm_ways){set + server->sets.lanes, server->sets.ways, server->sets.lanes};
}

GM_INLINE void note_hit(const struct server *server, uint32_t *set, uint32_t way)
{
#define HIT(name)                        \
    if (server->policy == POLICY_##name) \
        gm_##name##_hit(ways_of(server, set), way);
    GM_POLICIES(HIT)
}

/* Gives the tag a way of the set, and writes back what was there. */
GM_INLINE struct gm_line *allocate(struct server *server, uint32_t *set, uint32_t tag)
{
    uint32_t way = gm_find_word(set, server->sets.lanes, 0);
#define FILL(name)                                                                \
    if (server->policy == POLICY_##name) {                                        \
        if (G_LIKELY(way >= server->sets.ways))                                   \
            way = gm_##name##_victim(ways_of(server, set), &server->sets.random); \
        gm_##name##_fill(ways_of(server, set), way);                              \
    }
    GM_POLICIES(FILL)
    struct gm_line *line = gm_set_lines(set, server->sets.lanes) + way;
    if (line->dirty)
        gm_write_back(&server->sets, set[way], line, &server->write_backs, server->output);
    set[way] = tag;
    server->fills++;
    return line;
}

/* Earlier write-backs go first: they may hold what this access is about to read or replace. */
GM_INLINE void pass_on(struct server *server, const struct gm_access *access, uint32_t granules,
                       enum gm_op op)
{
    if (!granules)
        return;
    gm_write_backs_push(&server->sets, &server->write_backs, server->output);
    gm_stream_push(server->output,
                   gm_whole_access(access->chunk, granules, access->owner, op, server->sets.next));
}

GM_INLINE void serve_access(struct server *server, const struct gm_access *access, enum gm_op op,
                            enum gm_write_policy write)
{
    const struct gm_sets *sets = &server->sets;
    const struct gm_chunk_place place = gm_place_chunk(sets, access->chunk);
    const uint32_t sectors = gm_granules_widen(sets->sector, access->granules);
    const gm_owner owner = access->owner;
    uint32_t fetched = 0, unallocated = 0;
    for (uint32_t rest = sectors, granules = access->granules; rest;) {
        uint32_t line_sectors, line_in_chunk = gm_take_part(sets->line, &rest, &line_sectors);
        uint32_t asked = granules & line_sectors, tag = place.first_line + line_in_chunk + 1;
        uint32_t *set = gm_set_of(sets, place, line_in_chunk);
        uint32_t way = gm_find_word(set, sets->lanes, tag), missing = line_sectors, valid = 0;
        struct gm_line *line;
        if (way < sets->lanes) {
            note_hit(server, set, way);
            line = gm_set_lines(set, sets->lanes) + way;
            valid = line->valid;
            missing = 0;
            if (G_UNLIKELY(asked & ~valid)) {
                server->misses += (asked & ~gm_granules_widen(sets->sector, valid)) != 0;
                missing = gm_granules_widen(sets->sector, asked & ~valid) & ~valid;
            }
        } else {
            server->misses++;
            if (write == GM_WRITE_NO_ALLOCATE) {
                unallocated |= asked;
                continue;
            }
            line = allocate(server, set, tag);
        }
        fetched |= op == GM_OP_WRITE ? 0 : missing;
        line->valid = valid | (op == GM_OP_WRITE ? asked : missing);
        if (op != GM_OP_READ && write != GM_WRITE_THROUGH) {
            line->dirty |= asked;
            line->owner = owner;
        }
    }
    pass_on(server, access, fetched, GM_OP_READ);
    pass_on(server, access, unallocated, op);
    pass_on(server, access, write == GM_WRITE_THROUGH ? access->granules : 0, GM_OP_WRITE);
}

GM_INLINE void serve(struct gm_sets *sets, const struct gm_access *accesses, size_t count,
                     struct gm_stream *output, struct gm_cache_counts *counts, enum policy policy,
                     uint32_t lanes)
{
    struct server server = {.sets = *sets, .policy = policy, .output = output};
    server.sets.lanes = lanes;
    for (const struct gm_access *access = accesses; access < accesses + count; access++) {
        if (G_UNLIKELY(access->chunk >= sets->mark_count))
            gm_sets_grow_marks(sets, access->chunk);
        sets->marks[access->chunk] |= access->op == GM_OP_READ ? GM_MARK_HELD : GM_MARK_HELD | GM_MARK_DIRTY;
        counts->accesses += gm_bit_count(gm_parts_touched(server.sets.line, access->granules));
        counts->bytes += access->bytes;
        if (access->op == GM_OP_READ)
            serve_access(&server, access, GM_OP_READ, GM_WRITE_BACK);
        else if (access->op == GM_OP_WRITE && server.sets.write == GM_WRITE_BACK)
            serve_access(&server, access, GM_OP_WRITE, GM_WRITE_BACK);
        else
            serve_access(&server, access, access->op, server.sets.write);
    }
    gm_write_backs_push(&server.sets, &server.write_backs, output);
    sets->random = server.sets.random;
    counts->misses += server.misses;
    counts->filled_bytes += server.fills * GM_GRANULE_BYTES << sets->line.shift;
}

#define DEFINE_SERVE(name)                                                                         \
    static void serve_##name(struct gm_sets *sets, const struct gm_access *accesses, size_t count, \
                             struct gm_stream *output, struct gm_cache_counts *counts)             \
    {                                                                                              \
        if (sets->lanes == GM_LANES)                                                               \
            serve(sets, accesses, count, output, counts, POLICY_##name, GM_LANES);                 \
        else                                                                                       \
            serve(sets, accesses, count, output, counts, POLICY_##name, sets->lanes);              \
    }
GM_POLICIES(DEFINE_SERVE)

#define AS_ENTRY(name) serve_##name,
gm_serve_table GM_KERNEL(gm_sets_serve) = {GM_POLICIES(AS_ENTRY)};
