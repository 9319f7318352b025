#include "sim/report/frames.h"

#include "sim/report/json.h"

#include <math.h>

static const char *const ring_frame_keys[] = {"produced", "completed", "used", "fallback"};

static const char *ring_name(const struct gm_trace *trace, uint32_t ring)
{
    return trace->resources[trace->rings[ring].resource].name;
}

static double frame_or_nan(int64_t number)
{
    return number == GM_NO_FRAME ? NAN : (double)number;
}

static struct gm_ring_frame ring_frame(const struct gm_result *result, uint32_t ring, uint32_t frame)
{
    const struct gm_ring_report *report = &result->timing->rings[ring];
    if (frame < report->frame_count)
        return report->frames[frame];
    return (struct gm_ring_frame){.produced = GM_NO_FRAME, .completed = GM_NO_FRAME, .used = GM_NO_FRAME};
}

static bool has_column(enum gm_stat stat, bool brief)
{
    if (brief)
        return stat == GM_STAT_TOTAL_BYTES || stat == GM_STAT_FRAME_NS || stat == GM_STAT_STALL_NS;
    return gm_stats[stat].scope == GM_SCOPE_PASS;
}

static void add_frame_columns(struct gm_table *table, const struct gm_trace *trace, bool brief)
{
    gm_table_column(table, "frame", NULL, GM_UNIT_COUNT);
    for (enum gm_stat stat = 0; stat < GM_STAT_COUNT; stat++)
        if (has_column(stat, brief))
            gm_table_column(table, gm_stats[stat].path, NULL, gm_stat_unit(stat));
    for (uint32_t ring = 0; ring < trace->ring_count; ring++) {
        for (size_t i = 0; i < G_N_ELEMENTS(ring_frame_keys); i++) {
            g_autofree char *key = g_strjoin(".", "ring", ring_name(trace, ring), ring_frame_keys[i], NULL);
            gm_table_column(table, key, trace->ring_count == 1 && brief ? ring_frame_keys[i] : NULL,
                            i + 1 < G_N_ELEMENTS(ring_frame_keys) ? GM_UNIT_COUNT : GM_UNIT_TEXT);
        }
    }
}

struct gm_table *gm_frames_table(const struct gm_result *result, bool brief)
{
    struct gm_table *table = gm_table_new();
    add_frame_columns(table, result->trace, brief);
    for (uint32_t frame = 0; frame < result->frame_count; frame++) {
        gm_table_number(table, (double)result->frames[frame].number);
        for (enum gm_stat stat = 0; stat < GM_STAT_COUNT; stat++)
            if (has_column(stat, brief))
                gm_table_number(table, result->frames[frame].stats[stat]);
        for (uint32_t ring = 0; ring < result->trace->ring_count; ring++) {
            struct gm_ring_frame state = ring_frame(result, ring, frame);
            if (state.skipped && brief)
                gm_table_text(table, "skipped");
            else
                gm_table_number(table, frame_or_nan(state.produced));
            gm_table_number(table, frame_or_nan(state.completed));
            gm_table_number(table, frame_or_nan(state.used));
            gm_table_text(table, state.fallback);
        }
    }
    return table;
}

static json_t *ring_frame_json(const struct gm_result *result, uint32_t ring, uint32_t frame)
{
    struct gm_ring_frame state = ring_frame(result, ring, frame);
    return json_pack("{so so so so sb so}", "resource", gm_json_text(ring_name(result->trace, ring)),
                     "produced", gm_json_number(frame_or_nan(state.produced)), "completed",
                     gm_json_number(frame_or_nan(state.completed)), "used",
                     gm_json_number(frame_or_nan(state.used)), "skipped", state.skipped, "fallback",
                     gm_json_text(state.fallback));
}

json_t *gm_frames_json(const struct gm_result *result)
{
    json_t *frames = json_array();
    for (uint32_t frame = 0; frame < result->frame_count; frame++) {
        json_t *object = json_pack("{sI}", "frame", (json_int_t)result->frames[frame].number),
               *rings = json_array();
        gm_json_add_stats(object, result, result->frames[frame].stats);
        for (uint32_t ring = 0; ring < result->trace->ring_count; ring++)
            json_array_append_new(rings, ring_frame_json(result, ring, frame));
        json_object_set_new(object, "rings", rings);
        json_array_append_new(frames, object);
    }
    return frames;
}

struct gm_ring_figure gm_ring_figure(const struct gm_ring_report *report, uint32_t index)
{
    if (index < GM_RING_COUNT_COUNT)
        return (struct gm_ring_figure){gm_ring_count_name(index), gm_ring_count_meaning(index), GM_UNIT_COUNT,
                                       (double)report->counts[index]};
    const struct gm_ring_figure others[] = {
        {"age.mean_frames", "Mean age of the results used", GM_UNIT_REAL, report->mean_age_frames},
        {"age.mean_ns", "The same in time", GM_UNIT_NS, report->mean_age_ns},
        {"age.max_frames", "The oldest result used", GM_UNIT_COUNT, (double)report->max_age_frames},
        {"slot_bytes", "Memory of all slots", GM_UNIT_CAPACITY, (double)report->slot_bytes},
        {0},
    };
    return others[index - GM_RING_COUNT_COUNT];
}

struct gm_table *gm_rings_table(const struct gm_result *result)
{
    const struct gm_trace *trace = result->trace;
    const struct gm_ring_report *reports = result->timing->rings;
    struct gm_table *table = gm_table_new();
    gm_table_column(table, "Readback ring", NULL, GM_UNIT_TEXT);
    for (uint32_t ring = 0; ring < trace->ring_count; ring++)
        gm_table_column(table, ring_name(trace, ring), NULL, GM_UNIT_COUNT);
    gm_table_column(table, "meaning", NULL, GM_UNIT_TEXT);
    for (uint32_t i = 0; trace->ring_count && gm_ring_figure(reports, i).path; i++) {
        struct gm_ring_figure figure = gm_ring_figure(reports, i);
        gm_table_text(table, figure.path);
        for (uint32_t ring = 0; ring < trace->ring_count; ring++)
            gm_table_quantity(table, gm_ring_figure(&reports[ring], i).value, figure.unit);
        gm_table_text(table, figure.meaning);
    }
    return table;
}

json_t *gm_rings_json(const struct gm_result *result)
{
    json_t *rings = json_array();
    for (uint32_t ring = 0; ring < result->trace->ring_count; ring++) {
        json_t *object = json_pack("{so sI}", "resource", gm_json_text(ring_name(result->trace, ring)),
                                   "slots", (json_int_t)result->trace->rings[ring].slots);
        struct gm_ring_figure figure;
        for (uint32_t i = 0; (figure = gm_ring_figure(&result->timing->rings[ring], i)).path; i++)
            gm_json_set_path(object, figure.path, gm_json_number(figure.value));
        json_array_append_new(rings, object);
    }
    return rings;
}
