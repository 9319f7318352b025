/* Kinds of capture, and the other programs that it takes to read some of them. */
#include "sim/import/dump.h"
#include "sim/import/import.h"
#include "sim/import/lines.h"

#include <omp.h>
#include <signal.h>
#include <sys/prctl.h>

#define DUMP_ROUTE                                                                                          \
    "A capture replays only on a GPU, API and RenderDoc version like those that made it. Run the exporter " \
    "there (`gpumem import --exporter -o renderdoc_export.py`; then RenderDoc's Python Shell, or "          \
    "`qrenderdoc "                                                                                          \
    "--python`), and import the dump that it writes."

static bool starts_with(GBytes *contents, const char *prefix)
{
    return g_bytes_get_size(contents) >= strlen(prefix) &&
           !memcmp(g_bytes_get_data(contents, NULL), prefix, strlen(prefix));
}

enum gm_capture_kind gm_capture_kind(GBytes *contents)
{
    static const struct {
        const char *prefix;
        enum gm_capture_kind kind;
    } kinds[] = {{"RDOC", GM_CAPTURE_RDC},
                 {GM_DUMP_SIGNATURE, GM_CAPTURE_DUMP},
                 {"GFXR", GM_CAPTURE_GFXR},
                 {"{", GM_CAPTURE_JSON_LINES},
                 {GM_ZSTD_MAGIC, GM_CAPTURE_JSON_LINES}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (starts_with(contents, kinds[i].prefix))
            return kinds[i].kind;
    return GM_CAPTURE_UNKNOWN;
}

const char *gm_exporter_source(void)
{
    static const unsigned char source[] = {
#include "scripts/renderdoc_export.py.inc"
        0};
    return (const char *)source;
}

static void end_with_parent(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* Passes the program's progress lines on. If it fails, `complaint` is the last other line that it printed. */
static bool run(const char *const *arguments, const struct gm_import_options *options, char **complaint)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, arguments, &error);
    if (!process) {
        *complaint = g_strdup(error->message);
        return false;
    }
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(process));
    for (char *line; (line = g_data_input_stream_read_line(lines, NULL, NULL, NULL)); g_free(line)) {
        g_auto(GStrv) words = g_strsplit(line, " ", 3);
        if (g_strv_length(words) == 3 && g_str_equal(words[0], "progress")) {
            gm_import_progress(options, words[2], g_ascii_strtod(words[1], NULL));
        } else if (*g_strstrip(line)) {
            g_free(*complaint);
            *complaint = g_utf8_make_valid(line, -1);
        }
    }
    if (g_subprocess_wait_check(process, NULL, &error))
        return true;
    if (!*complaint)
        *complaint = g_strdup(error->message);
    return false;
}

/* Debian's module is built for the system's Python, which need not be the first on the path. */
static const char *python_with_renderdoc(const struct gm_import_options *options)
{
    const char *chosen = g_getenv("GPUMEM_PYTHON"),
               *candidates[] = {chosen ? chosen : "/usr/bin/python3", chosen ? NULL : "python3", NULL};
    for (const char **python = candidates; *python; python++) {
        g_autofree char *complaint = NULL;
        if (run((const char *[]){*python, "-I", "-c", "import renderdoc", NULL}, options, &complaint))
            return *python;
    }
    return NULL;
}

bool gm_export_rdc(const char *rdc_path, const char *dump_path, const struct gm_import_options *options,
                   GError **error)
{
    struct gm_where where = {options->name, 0};
    const char *python = python_with_renderdoc(options);
    if (!python)
        return gm_fail(error, where,
                       "RenderDoc's Python module is not installed (Debian: python3-renderdoc, and xvfb for "
                       "OpenGL). " DUMP_ROUTE);
    g_autofree char *jobs = g_strdup_printf("--jobs=%d", omp_get_max_threads()), *complaint = NULL;
    const char *arguments[] = {python,   "-I",      "-c", gm_exporter_source(), "--no-compress", jobs, "--",
                               rdc_path, dump_path, NULL};
    return run(arguments, options, &complaint) ||
           gm_fail(error, where, "RenderDoc cannot replay it here: %s\n" DUMP_ROUTE, complaint);
}

bool gm_convert_gfxr(const char *gfxr_path, const char *lines_path, const struct gm_import_options *options,
                     GError **error)
{
    g_autofree char *input = g_canonicalize_filename(gfxr_path, NULL), *complaint = NULL;
    /* Version 1.0 writes one JSON document unless told otherwise, and 0.9 does not know the option. */
    const char *const current[] = {"gfxrecon-convert", "--format", "jsonl", "--output",
                                   lines_path,         input,      NULL};
    const char *const older[] = {"gfxrecon-convert", "--output", lines_path, input, NULL};
    if (run(current, options, &complaint))
        return true;
    g_clear_pointer(&complaint, g_free);
    return run(older, options, &complaint) ||
           gm_fail(error, (struct gm_where){options->name, 0},
                   "gfxrecon-convert (Debian: gfxreconstruct) failed: %s\nConvert it with the version that "
                   "recorded it, and import the JSON lines.",
                   complaint);
}
