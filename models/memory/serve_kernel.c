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
    uint64_t accesses, misses, filled_granules;
};

GM_INLINE void note_hit(const struct server *server, struct gm_set set, uint32_t way)
{
#define HIT(name)                        \
    if (server->policy == POLICY_##name) \
        gm_##name##_hit(set, way);
    GM_POLICIES(HIT)
}

/* Gives the tag a way of the set, an empty one if there is one, and writes back what was there. */
GM_INLINE struct gm_line *allocate(struct server *server, struct gm_set set, uint32_t tag)
{
    uint32_t way = 0;
    if (G_LIKELY(set.body->line_count == set.ways)) {
#define REPLACE(name)                    \
    if (server->policy == POLICY_##name) \
        way = gm_##name##_replace(set, &server->sets.random);
        GM_POLICIES(REPLACE)
    } else {
        gm_find_way(&server->sets, set, 0, &way);
#define FILL(name)                       \
    if (server->policy == POLICY_##name) \
        gm_##name##_fill(set, way);
        GM_POLICIES(FILL)
        set.body->line_count++;
    }
    struct gm_line *line = &set.body->lines[way];
    if (line->dirty)
        gm_write_back(&server->sets, set.tags[way], line, &server->write_backs, server->output);
    set.tags[way] = tag;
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

/* One access, with its masks. */
struct request {
    enum gm_op op;
    gm_owner owner;
    bool dirties;
    uint32_t asked, sectors;
    uint32_t holes; /* what the lines that were present lacked */
};

GM_INLINE void use_line(struct server *server, struct request *request, struct gm_line *line,
                        uint32_t granules)
{
    uint32_t lacking = request->asked & granules & ~line->valid;
    if (G_UNLIKELY(lacking)) {
        const struct gm_division sector = server->sets.sector;
        uint32_t hole =
            request->op == GM_OP_WRITE ? lacking : gm_granules_widen(sector, lacking) & ~line->valid;
        server->misses += (lacking & ~gm_granules_widen(sector, line->valid)) != 0;
        request->holes |= hole;
        line->valid |= hole;
    }
    if (request->dirties) {
        line->dirty |= request->sectors & granules;
        line->owner = request->owner;
    }
}

GM_INLINE void start_line(const struct request *request, struct gm_line *line, uint32_t granules)
{
    line->valid = (request->op == GM_OP_WRITE ? request->asked : request->sectors) & granules;
    line->dirty = request->dirties ? request->sectors & granules : 0;
    if (request->dirties)
        line->owner = request->owner;
}

GM_INLINE void serve_access(struct server *server, const struct gm_access *access, enum gm_op op,
                            enum gm_write_policy write)
{
    const struct gm_sets *sets = &server->sets;
    const uint32_t chunk = access->chunk, starts = gm_parts_touched(sets->line, access->granules);
    const struct gm_chunk_place place = gm_place_chunk(sets, chunk);
    struct request request = {op,
                              access->owner,
                              op != GM_OP_READ && write != GM_WRITE_THROUGH,
                              access->granules,
                              gm_granules_widen(sets->sector, access->granules),
                              0};
    uint32_t absent_starts = starts;
    for (uint32_t rest = starts, way; rest;) {
        const uint32_t start = gm_take_lane(&rest), tag = gm_tag_of(chunk, start);
        const struct gm_set set = gm_set_of(sets, place, start);
        if (gm_find_way(sets, set, tag, &way)) {
            absent_starts ^= 1U << start;
            note_hit(server, set, way);
            use_line(server, &request, &set.body->lines[way], sets->line.first << start);
        } else if (write != GM_WRITE_NO_ALLOCATE) {
            start_line(&request, allocate(server, set, tag), sets->line.first << start);
        }
    }
    const uint32_t absent = absent_starts * sets->line.first,
                   allocated = write == GM_WRITE_NO_ALLOCATE ? 0 : absent;
    server->accesses += gm_count_lanes(starts);
    server->misses += gm_count_lanes(absent_starts);
    server->filled_granules += gm_count_lanes(allocated);
    pass_on(server, access, op == GM_OP_WRITE ? 0 : request.holes | (request.sectors & allocated),
            GM_OP_READ);
    pass_on(server, access, request.asked & (absent ^ allocated), op);
    pass_on(server, access, write == GM_WRITE_THROUGH ? request.asked : 0, GM_OP_WRITE);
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
    counts->accesses += server.accesses;
    counts->misses += server.misses;
    counts->filled_bytes += server.filled_granules * GM_GRANULE_BYTES;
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
