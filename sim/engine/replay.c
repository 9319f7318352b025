#include "sim/engine/replay.h"

#include "sim/engine/flow.h"
#include "sim/engine/summary.h"

/* Rough sizes, for gm_replay_config_bytes: the state of one cache line, and a config's streams in flight. */
#define LINE_STATE_BYTES 24
#define STREAM_BYTES (8U << 20)

static bool replay_together(const struct gm_trace *trace, const struct gm_config *configs, size_t count,
                            const struct gm_replay_options *options, struct gm_result **results,
                            GError **error)
{
    struct gm_schedule schedule;
    if (!gm_schedule_plan(&schedule, trace, configs, options, error))
        return false;
    struct gm_tree tree;
    gm_tree_init(&tree, &schedule, options);
    g_autofree struct gm_node **leaves = g_new(struct gm_node *, count);
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++)
        fits = (leaves[i] = gm_tree_add(&tree, &configs[i], error)) != NULL;
    if (fits)
        gm_flow_run(&tree);
    gm_tree_finish(&tree);
    for (size_t i = 0; fits && i < count; i++)
        results[i] = gm_summarise(&tree, leaves[i], &configs[i]);
    gm_tree_clear(&tree);
    return fits;
}

/* One of several replays, as a part of their progress. */
struct part {
    const struct gm_replay_options *whole;
    size_t index, count;
};

static void see_part_progress(void *context, double share_done)
{
    const struct part *part = context;
    part->whole->see_progress(part->whole->context, ((double)part->index + share_done) / (double)part->count);
}

static bool replay_apart(const struct gm_trace *trace, const struct gm_config *configs, size_t count,
                         const struct gm_replay_options *options, struct gm_result **results, GError **error)
{
    struct part part = {options, 0, count};
    struct gm_replay_options alone = *options;
    alone.see_progress = options->see_progress ? see_part_progress : NULL;
    alone.context = &part;
    while (part.index < count &&
           replay_together(trace, &configs[part.index], 1, &alone, &results[part.index], error))
        part.index++;
    for (size_t i = 0; part.index < count && i < part.index; i++)
        g_clear_pointer(&results[i], gm_result_free);
    return part.index == count;
}

bool gm_replay(const struct gm_trace *trace, const struct gm_config *configs, size_t count,
               const struct gm_replay_options *options, struct gm_result **results, GError **error)
{
    static const struct gm_replay_options defaults;
    if (!options)
        options = &defaults;
    /* With rings, each config's own timing picks the draws that run, so even the raster cannot be shared. */
    if (trace->ring_count && count > 1)
        return replay_apart(trace, configs, count, options, results, error);
    return !count || replay_together(trace, configs, count, options, results, error);
}

size_t gm_replay_config_bytes(const struct gm_config *config)
{
    size_t size_bytes = STREAM_BYTES;
    for (int level = 0; level < GM_CACHE_COUNT; level++)
        size_bytes += config->caches[level].size_bytes / config->caches[level].line_bytes * LINE_STATE_BYTES;
    return size_bytes;
}
