/* Whatever small trace the reader accepts, every model replays, and the analyses take. */
#include "sim/analysis/advice.h"
#include "sim/analysis/delta/census.h"
#include "sim/trace/hazards.h"
#include "sim/trace/io.h"
#include "tests/fuzz/fuzz.h"

static bool draw_is_small(const struct gm_draw *draw)
{
    double work = MAX(draw->statistics.triangles, MAX(draw->vertices, draw->index_buffer.count)) + 100.0;
    return work * MAX(draw->instances, 1) * MAX(draw->amplification, 1) * MAX(draw->statistics.overdraw, 1) <
           2e4;
}

static bool is_small(const struct gm_trace *trace)
{
    double work = 0;
    for (const struct gm_resource *each = trace->resources; each < trace->resources + trace->resource_count;
         each++)
        work += (double)each->size_bytes / 4 +
                (double)each->width_px * each->height_px * each->layers * each->samples;
    for (uint32_t i = 0; i < trace->frame_count; i++)
        work += 1e4 * trace->frames[i].repeat;
    for (uint32_t i = 0; i < trace->command_count; i++) {
        const struct gm_pass *pass =
            trace->commands[i].kind == GM_COMMAND_PASS ? &trace->commands[i].pass : NULL;
        work += pass ? (double)pass->width_px * pass->height_px * pass->layers * pass->samples : 0;
        for (uint32_t j = 0; pass && j < pass->draw_count; j++)
            if (!draw_is_small(&pass->draws[j]))
                return false;
    }
    return work < 5e5;
}

static void replay(const struct gm_trace *trace, const char *preset, uint32_t model, bool advises)
{
    struct gm_config config;
    struct gm_result *result;
    g_assert_true(gm_config_load(&config, preset, NULL));
    config.pipeline.model = model;
    if (!gm_replay(trace, &config, 1, NULL, &result, NULL))
        return;
    gm_result_free(result);
    g_array_unref(gm_find_hazards(trace));
    gm_take_census(trace, NULL);
    struct gm_advice *advice =
        advises ? gm_advise(trace, &config, &(struct gm_advice_options){0}, NULL) : NULL;
    if (advice)
        gm_advice_free(advice);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    static const char *const presets[] = {"ideal", "mobile", "adreno-650", "desktop"};
    struct gm_trace *trace = gm_trace_parse("in.yaml", (const char *)data, size_bytes, NULL);
    if (trace && is_small(trace))
        replay(trace, presets[size_bytes % G_N_ELEMENTS(presets)], size_bytes % 3, size_bytes % 37 == 0);
    gm_trace_free(trace);
    return 0;
}
