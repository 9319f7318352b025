/* `gpumem sweep --format html`: the points of each trace, and then its miss-ratio curves. */
#include "sim/cli/sweep.h"

#include "sim/report/curves.h"
#include "sim/report/html.h"
#include "sim/report/sweep_page.h"

/* Each takes a replay, and a chart has no room for more. */
#define MAX_CURVE_RUNS 6

/* Curves come from the first point of each model on each device. */
static bool write_curves(const struct gm_sweep_request *request, struct gm_sweep_range points, GError **error)
{
    const struct gm_sweep *sweep = request->sweep;
    const struct gm_trace *trace = request->traces[gm_sweep_trace(sweep, points.start)];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct gm_curve_run runs[MAX_CURVE_RUNS];
    bool going = true;
    for (uint32_t point = points.start; going && point < points.end && names->len < MAX_CURVE_RUNS; point++) {
        const struct gm_config config = gm_sweep_config(sweep, point);
        g_autofree char *name = gm_sweep_line_name(sweep, &config);
        if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            continue;
        going = gm_curve_run(&runs[names->len], trace, &config, request->cli->replay, error);
        g_ptr_array_add(names, g_steal_pointer(&name));
    }
    if (going)
        gm_curves_sections(request->cli->out, runs, (const char *const *)names->pdata, names->len);
    for (uint32_t i = 0; i < names->len; i++)
        gm_curve_run_clear(&runs[i]);
    return going;
}

bool gm_sweep_write_page(const struct gm_sweep_request *request, GError **error)
{
    const struct gm_sweep *sweep = request->sweep;
    const struct gm_sweep_range all = request->points;
    g_autofree char *rows = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&rows, &size_bytes);
    bool going = gm_sweep_write_rows(request, stream, error);
    fclose(stream);
    if (!going)
        return false;

    FILE *out = request->cli->out;
    g_autofree char *subtitle =
        g_strdup_printf("%s points of %s", GM_COUNT(all.end - all.start),
                        sweep->trace_count > 1 ? "several traces" : request->traces[0]->path);
    gm_html_begin(out, "Sweep", subtitle);
    const struct gm_sweep_figures *figures = (const void *)rows;
    uint32_t trace_points = sweep->point_count / sweep->trace_count;
    for (struct gm_sweep_range points = {all.start, all.start}; going && points.end < all.end;
         points.start = points.end) {
        uint32_t trace = gm_sweep_trace(sweep, points.start);
        points.end = MIN(all.end, (trace + 1) * trace_points);
        gm_sweep_sections(out, sweep, request->traces[trace]->path, points,
                          figures + (points.start - all.start));
        going = write_curves(request, points, error);
    }
    gm_html_end(out);
    return going;
}
