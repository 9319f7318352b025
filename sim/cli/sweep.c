#include "sim/cli/sweep.h"

#include "sim/base/units.h"
#include "sim/report/html.h"
#include "sim/report/result.h"
#include "sim/report/sweep_page.h"

#define DEFAULT_MEMORY_BYTES (1U << 30)
#define MAX_MEMORY_BYTES 1e15

static char **varied, *shard_text, *memory_text;
static gboolean resume;

static const GOptionEntry options[] = {
    {"vary", 0, 0, G_OPTION_ARG_STRING_ARRAY, &varied,
     "Values to try: A,B,C or FROM..TO:x2 or FROM..TO:+STEP. Keys joined by a comma move together",
     "KEY=VALUES"},
    {"shard", 0, 0, G_OPTION_ARG_STRING, &shard_text, "Run only part I of N, counted from 0", "I/N"},
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Go on with the interrupted sweep that was writing -o FILE",
     NULL},
    {"memory", 0, 0, G_OPTION_ARG_STRING, &memory_text, "For the points that run together (default 1GiB)",
     "BYTES"},
    {0},
};

static bool parse_shard(struct gm_sweep_request *request, GError **error)
{
    guint64 index = 0, count = 1;
    if (shard_text) {
        g_auto(GStrv) parts = g_strsplit(shard_text, "/", -1);
        if (g_strv_length(parts) != 2 ||
            !g_ascii_string_to_unsigned(parts[1], 10, 1, GM_MAX_SWEEP_POINTS, &count, NULL) ||
            !g_ascii_string_to_unsigned(parts[0], 10, 0, count - 1, &index, NULL))
            return gm_fail(error, GM_NOWHERE, "--shard: '%s' is not I/N, with I from 0 to N - 1", shard_text);
    }
    request->points = gm_sweep_shard(request->sweep, (uint32_t)index, (uint32_t)count);
    if (request->cli->format == GM_REPORT_HTML &&
        request->points.end - request->points.start > GM_MAX_PAGE_POINTS)
        return gm_fail(error, GM_NOWHERE, "a page shows at most %u points; use --format csv",
                       GM_MAX_PAGE_POINTS);
    return true;
}

static bool parse_memory(struct gm_sweep_request *request, GError **error)
{
    double memory_bytes = DEFAULT_MEMORY_BYTES;
    if (memory_text &&
        !gm_parse_quantity(memory_text, GM_QUANTITY_BYTES, 0, MAX_MEMORY_BYTES, &memory_bytes, error)) {
        g_prefix_error(error, "--memory: ");
        return false;
    }
    request->memory_bytes = (size_t)memory_bytes;
    return true;
}

static bool gather_settings(const struct gm_cli *cli, const struct gm_sweep *sweep, GPtrArray *settings,
                            GError **error)
{
    for (const struct gm_setting *const *setting = cli->set; *setting; setting++)
        g_ptr_array_add(settings, (void *)*setting);
    for (uint32_t i = 0; i + 1 < sweep->settings->len; i++) {
        const struct gm_setting *setting = sweep->settings->pdata[i];
        if (g_ptr_array_find(settings, setting, NULL) ||
            (cli->model_given && g_str_equal(setting->path, "model")))
            return gm_fail(error, GM_NOWHERE, "%s is both set and varied", setting->path);
        g_ptr_array_add(settings, (void *)setting);
    }
    g_ptr_array_add(settings, NULL);
    return true;
}

/* People get the columns that tell the rows apart, and the main figures. */
static char **choose_columns(const struct gm_sweep_request *request, GError **error)
{
    const struct gm_cli *cli = request->cli;
    if (cli->columns && cli->format == GM_REPORT_HTML) {
        gm_fail(error, GM_NOWHERE, "--columns does not apply to a page");
        return NULL;
    }
    if (cli->columns || cli->format != GM_REPORT_TABLE)
        return gm_result_columns(request->settings, cli->columns, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (cli->operand_count > 1)
        g_strv_builder_add(builder, "trace");
    if (cli->config_count > 1)
        g_strv_builder_add(builder, "config");
    g_strv_builder_add(builder, "model");
    for (uint32_t i = 0; i + 1 < request->sweep->settings->len; i++) {
        const struct gm_setting *setting = request->sweep->settings->pdata[i];
        if (!g_str_equal(setting->path, "model"))
            g_strv_builder_add(builder, setting->path);
    }
    static const enum gm_stat shown[] = {GM_STAT_TOTAL_BYTES, GM_STAT_FRAME_NS, GM_STAT_STALL_NS,
                                         GM_STAT_ON_CHIP_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        g_strv_builder_add(builder, gm_stats[shown[i]].path);
    return g_strv_builder_end(builder);
}

/* Finds, for each setting, a point that uses it. */
static void warn_unused(const struct gm_sweep_request *request)
{
    const struct gm_sweep *sweep = request->sweep;
    for (const struct gm_setting *const *setting = request->settings; *setting; setting++) {
        struct gm_config configs[2] = {gm_sweep_config(sweep, 0)};
        configs[1] = configs[0];
        for (uint32_t point = 1; gm_sweep_trace(sweep, point) == 0 && !gm_config_uses(&configs[1], *setting);
             point++)
            configs[1] = gm_sweep_config(sweep, point);
        gm_cli_warn_unused((const struct gm_setting *[]){*setting, NULL}, configs, 2);
    }
}

static bool read_traces(const struct gm_cli *cli, const struct gm_trace **traces, GError **error)
{
    for (uint32_t i = 0; i < cli->operand_count; i++) {
        traces[i] = gm_cli_read_trace(cli, cli->operands[i], error);
        if (!traces[i])
            return false;
        gm_cli_warn_hazards(traces[i]);
    }
    return true;
}

static bool write_page(const struct gm_sweep_request *request, GError **error)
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
    }
    gm_html_end(out);
    return going;
}

static bool run_points(const struct gm_cli *cli, const struct gm_sweep *sweep, GError **error)
{
    g_autofree const struct gm_trace **traces = g_new(const struct gm_trace *, cli->operand_count);
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    struct gm_sweep_request request = {.cli = cli, .sweep = sweep, .traces = traces, .resume = resume};
    if (!parse_shard(&request, error) || !parse_memory(&request, error) ||
        !gather_settings(cli, sweep, settings, error))
        return false;
    request.settings = (const struct gm_setting *const *)settings->pdata;
    g_auto(GStrv) columns = choose_columns(&request, error);
    if (!columns || !read_traces(cli, traces, error))
        return false;
    request.columns = (const char *const *)columns;
    warn_unused(&request);
    return cli->format == GM_REPORT_HTML ? write_page(&request, error)
                                         : gm_sweep_write_rows(&request, cli->out, error);
}

static enum gm_exit run(struct gm_cli *cli, GError **error)
{
    struct gm_sweep *sweep =
        gm_sweep_new(cli->operand_count, cli->configs, cli->config_count, (const char *const *)varied, error);
    bool done = sweep && run_points(cli, sweep, error);
    g_clear_pointer(&sweep, gm_sweep_free);
    return done ? GM_EXIT_DONE : GM_EXIT_BAD_INPUT;
}

const struct gm_cli_command gm_sweep_command = {
    .name = "sweep",
    .operands = "TRACE...",
    .summary = "Run every combination of some keys' values",
    .description =
        "Each stage runs once for all the points that agree above it, and time is not simulated if "
        "--columns asks for none. Every row is what `gpumem run` gives for that point.",
    .examples =
        "gpumem sweep traces/blur.yaml --vary model=imr,tbr,dcr --vary caches.l2.size=128KiB..16MiB:x2\n"
        "gpumem sweep traces/blur.yaml -c ideal --model imr "
        "--vary caches.color.hit_rate,caches.depth.hit_rate=0..0.9:+0.1\n"
        "gpumem sweep traces/blur.yaml --vary dram.channels=1,2,4,8 --shard 0/2 --resume --format csv -o "
        "0.csv\n",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .takes =
        GM_CLI_DEVICE | GM_CLI_MANY_DEVICES | GM_CLI_REPORT | GM_CLI_HTML | GM_CLI_FRAMES | GM_CLI_RESOLUTION,
    .options = options,
    .run = run,
};
