#include "tests/cli/program.h"

static json_t *events_of(const char *arguments, json_t **result)
{
    *result = shell_json("gpumem run %s --format json --timeline timeline.json", arguments);
    return json_at(shell_json("cat timeline.json"), "traceEvents");
}

/* As Perfetto's JSON importer reads a time. */
static double truncated_ns(json_t *event, const char *key)
{
    const double time_ns = number_at(event, key) * 1000.0, whole_ns = (double)(int64_t)time_ns;
    if (time_ns - whole_ns >= 0.5)
        cr_assert_fail("%.9f ns would lose a nanosecond", time_ns);
    return whole_ns;
}

/* The time of a track's spans with one name, or with any. Checks that none overlaps the one before. */
static double span_ns(json_t *events, const char *track, const char *name)
{
    double thread = -1, end_ns = 0, total_ns = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (g_str_equal(text_at(event, "name"), "thread_name") &&
            g_str_equal(text_at(event, "args.name"), track))
            thread = number_at(event, "tid");
        if (!g_str_equal(text_at(event, "ph"), "X") || number_at(event, "tid") != thread)
            continue;
        cr_assert_geq(truncated_ns(event, "ts"), end_ns);
        end_ns = truncated_ns(event, "ts") + truncated_ns(event, "dur");
        if (!name || g_str_equal(text_at(event, "name"), name))
            total_ns += truncated_ns(event, "dur");
    }
    cr_assert_geq(thread, 0, "no track %s", track);
    return total_ns;
}

static double counted_bytes(json_t *events)
{
    double size_bytes = 0, gb_per_s = 0, since_us = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (!g_str_equal(text_at(event, "ph"), "C"))
            continue;
        size_bytes += gb_per_s * 1000 * (number_at(event, "ts") - since_us);
        gb_per_s = number_at(event, "args.read") + number_at(event, "args.write");
        since_us = number_at(event, "ts");
    }
    return size_bytes;
}

Test(perfetto, tracks_add_up_to_the_result)
{
    json_t *result, *events = events_of("traces/readback-sync.yaml --frames 12", &result);
    const double frame_ns = number_at(result, "time.frame_ns");
    assert_near(span_ns(events, "Commands", NULL), 12 * frame_ns, 1e-5);
    assert_near(span_ns(events, "Fragment and compute", NULL) + span_ns(events, "Stalls", NULL),
                12 * frame_ns, 1e-5);
    for (int cause = 0; cause < GM_STALL_COUNT; cause++)
        assert_near(span_ns(events, "Stalls", gm_stalls[cause].name),
                    12 * number_at(json_at(result, "time.stalls"), gm_stalls[cause].name), 0.005);
    assert_near(span_ns(events, "CPU", "record"), 12 * 4e6, 1e-5);
    cr_assert_gt(span_ns(events, "Geometry", "forward"), 0);
    assert_near(counted_bytes(events), 12 * number_at(result, "dram.total_bytes"), 0.001);
}

Test(perfetto, a_ring_runs_on_the_copy_track)
{
    json_t *result, *events = events_of("traces/readback-async.yaml --frames 2", &result);
    cr_assert_gt(span_ns(events, "Copy", "readback pyramid"), 2 * 57600 * 2 / 51.2);
}

Test(perfetto, names_stay_text)
{
    work_write("odd.yaml", "gpumem_trace: 1\nresources: {a: {format: rgba8, size: [64, 64]}}\n"
                           "frames: [{commands: [{pass: '\"}]\\ <b>', color: [{resource: a}], draws: "
                           "[{fullscreen: true}]}]}]\n");
    json_t *result, *events = events_of("odd.yaml", &result);
    cr_assert_gt(span_ns(events, "Commands", "\"}]\\ <b>"), 0);
}
