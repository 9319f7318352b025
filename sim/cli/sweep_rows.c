/* Runs a sweep group by group. Each group's rows go to the output and, if that is a file, to its journal. */
#include "sim/cli/sweep.h"

#include "sim/analysis/sweep_journal.h"
#include "sim/base/file.h"
#include "sim/report/json.h"
#include "sim/report/result.h"
#include "sim/report/sweep_page.h"

#include <string.h>

struct run {
    const struct gm_sweep_request *request;
    FILE *out;
    struct gm_table *table;
    char *journal_path;
    struct gm_journal *journal; /* or NULL */
    struct gm_sweep_range group;
};

static void hash_text(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* A trace holds the checksum of its geometry file, so its text stands for both. A pipe cannot be read again,
 * and so is never the same twice. */
static void hash_trace(GChecksum *checksum, const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autofree char *digest =
        file ? g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)g_mapped_file_get_contents(file),
                                           g_mapped_file_get_length(file))
             : g_uuid_string_random();
    hash_text(checksum, path);
    hash_text(checksum, digest);
}

static void hash_points(GChecksum *checksum, const struct gm_sweep *sweep)
{
    for (const struct gm_config *device = sweep->devices; device < sweep->devices + sweep->device_count;
         device++) {
        hash_text(checksum, device->name);
        for (const struct gm_setting *setting = gm_settings(); setting->path; setting++) {
            g_autofree char *value = gm_config_text(device, setting, true);
            hash_text(checksum, value);
        }
    }
    for (uint32_t i = 0; i < sweep->axes->len; i++) {
        const struct gm_sweep_axis *axis = &g_array_index(sweep->axes, struct gm_sweep_axis, i);
        for (uint32_t key = 0; key < axis->settings->len; key++)
            hash_text(checksum, ((const struct gm_setting *)axis->settings->pdata[key])->path);
        for (uint32_t value = 0; value < axis->values->len; value++)
            hash_text(checksum, axis->values->pdata[value]);
    }
}

/* Of everything that the rows depend on. */
static char *fingerprint(const struct gm_sweep_request *request)
{
    const struct gm_cli *cli = request->cli;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *options = g_strdup_printf(
        "%s %u-%u %d %d %d %u %d %u %ux%u", PACKAGE_VERSION, request->points.start, request->points.end,
        cli->format, cli->header, cli->columns != NULL, cli->replay.frames, cli->replay.fixed_warmup,
        cli->replay.warmup_frames, cli->width_px, cli->height_px);
    hash_text(checksum, options);
    for (const char *const *column = request->columns; *column; column++)
        hash_text(checksum, *column);
    for (const struct gm_setting *const *setting = request->settings; *setting; setting++)
        hash_text(checksum, (*setting)->path);
    for (uint32_t i = 0; i < cli->operand_count; i++)
        hash_trace(checksum, cli->operands[i]);
    hash_points(checksum, request->sweep);
    return g_strdup(g_checksum_get_string(checksum));
}

static bool writes_a_file(const struct gm_cli *cli)
{
    return cli->out != stdout && (!g_file_test(cli->output_path, G_FILE_TEST_EXISTS) ||
                                  g_file_test(cli->output_path, G_FILE_TEST_IS_REGULAR));
}

static bool open_journal(struct run *run, GError **error)
{
    const struct gm_sweep_request *request = run->request;
    if (!writes_a_file(request->cli))
        return !request->resume ||
               gm_fail(error, GM_NOWHERE, "--resume needs -o FILE, the output to go on with");
    run->journal_path = g_strconcat(request->cli->output_path, ".journal", NULL);
    if (!gm_file_check_output(run->journal_path, error))
        return false;
    g_autofree char *print = fingerprint(request);
    run->journal = gm_journal_open(run->journal_path, print, request->resume, error);
    if (!run->journal || !gm_journal_recover(run->journal, run->out, &run->group.end, error))
        return false;
    if (run->group.end > request->points.start)
        gm_cli_note("resuming after %u of %u points", run->group.end - request->points.start,
                    request->points.end - request->points.start);
    return true;
}

static void print_row(struct run *run, FILE *out, uint32_t point, const struct gm_result *result)
{
    const struct gm_sweep_request *request = run->request;
    if (request->cli->format == GM_REPORT_HTML) {
        const struct gm_sweep_figures figures = gm_sweep_figures_of(result);
        fwrite(&figures, sizeof figures, 1, out);
    } else if (request->cli->format == GM_REPORT_JSON) {
        gm_json_print_compact(
            out, gm_result_json(result, request->settings, request->cli->columns ? request->columns : NULL));
        fputs(point + 1 < request->points.end ? ",\n" : "\n", out);
    } else {
        gm_result_table_add(run->table, request->columns, result);
    }
}

static void print_table(struct run *run, FILE *out)
{
    const struct gm_cli *cli = run->request->cli;
    if (cli->format == GM_REPORT_TABLE || cli->format == GM_REPORT_CSV)
        gm_table_print(run->table, out, cli->format,
                       cli->header && run->group.start == run->request->points.start);
    gm_table_clear(run->table);
}

static void see_progress(void *context, double share_done)
{
    const struct run *run = context;
    const struct gm_sweep_range all = run->request->points, group = run->group;
    gm_cli_progress("sweeping", (group.start - all.start + share_done * (group.end - group.start)) /
                                    (all.end - all.start));
}

static bool replay_group(struct run *run, struct gm_result **results, GError **error)
{
    const struct gm_sweep_request *request = run->request;
    uint32_t count = run->group.end - run->group.start;
    g_autofree struct gm_config *configs = g_new(struct gm_config, count);
    for (uint32_t i = 0; i < count; i++)
        configs[i] = gm_sweep_config(request->sweep, run->group.start + i);
    struct gm_replay_options options = request->cli->replay;
    options.skip_timing = !gm_columns_need_timing(request->columns);
    options.see_progress = see_progress;
    options.context = run;
    return gm_replay(request->traces[gm_sweep_trace(request->sweep, run->group.start)], configs, count,
                     &options, results, error);
}

static bool run_group(struct run *run, GError **error)
{
    uint32_t count = run->group.end - run->group.start;
    g_autofree struct gm_result **results = g_new(struct gm_result *, count);
    if (!replay_group(run, results, error))
        return false;
    g_autofree char *text = NULL;
    size_t size_bytes = 0;
    FILE *rows = open_memstream(&text, &size_bytes);
    for (uint32_t i = 0; i < count; i++) {
        print_row(run, rows, run->group.start + i, results[i]);
        gm_result_free(results[i]);
    }
    print_table(run, rows);
    fclose(rows);
    if (!run->journal)
        gm_cli_progress("sweeping", 1); /* the rows may be going to the same terminal */
    fwrite(text, 1, size_bytes, run->out);
    fflush(run->out);
    return !run->journal || gm_journal_add(run->journal, run->group.end, text, size_bytes, error);
}

bool gm_sweep_write_rows(const struct gm_sweep_request *request, FILE *out, GError **error)
{
    const struct gm_sweep_range points = request->points;
    bool json = request->cli->format == GM_REPORT_JSON;
    g_autoptr(GmTable) table = gm_result_table_new(request->columns);
    struct run run = {.request = request, .out = out, .table = table, .group = {points.start, points.start}};
    if (json && (writes_a_file(request->cli) || !request->resume))
        fputs("{\"runs\": [\n", out);
    bool going = open_journal(&run, error);
    if (going && points.start == points.end)
        print_table(&run, out);
    /* The frame reports a failed write. */
    while (going && run.group.end < points.end && !ferror(out)) {
        run.group = gm_sweep_group(request->sweep, (struct gm_sweep_range){run.group.end, points.end},
                                   request->memory_bytes);
        going = run_group(&run, error);
    }
    gm_cli_progress("sweeping", 1);
    if (going && json)
        fputs("]}\n", out);
    if (run.journal && going && fflush(out) == 0 && !ferror(out))
        gm_cli_remove_at_exit(run.journal_path);
    g_clear_pointer(&run.journal, gm_journal_close);
    g_free(run.journal_path);
    return going;
}
