/* Runs the commands that the docs and --help show, a page at a time and in order.
 *
 * In a ```sh block, each line that starts with `gpumem ` or `build/gpumem ` must succeed, or give the status
 * that a closing `# exits N` names. A ```yaml block whose first line is `# NAME.yaml` becomes that file. */
#include "tests/cli/program.h"

#include <criterion/parameterized.h>

#define MAX_PAGES 64

struct page {
    char path[64];
};

static void run_commands(const char *block)
{
    g_autoptr(GString) joined = g_string_new(block);
    g_string_replace(joined, "\\\n", "", 0);
    g_auto(GStrv) lines = g_strsplit(joined->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *command = g_str_has_prefix(*line, "build/") ? *line + strlen("build/") : *line;
        if (!g_str_has_prefix(command, "gpumem "))
            continue;
        const char *mark = strstr(command, "# exits ");
        struct outcome outcome = shell("set +o pipefail; %s", command);
        cr_expect_eq(outcome.status, mark ? g_ascii_digit_value(mark[strlen("# exits ")]) : 0,
                     "%s\nexits %d: %s", command, outcome.status, outcome.err);
    }
}

static void write_named_file(const char *block)
{
    char name[64];
    if (sscanf(block, "# %63[a-z0-9_.-]\n", name) == 1 && g_str_has_suffix(name, ".yaml"))
        work_write(name, block);
}

ParameterizedTestParameters(docs, commands_run)
{
    static struct page pages[MAX_PAGES] = {{"README.md"}};
    size_t count = 1;
    g_autofree char *folder = g_build_filename(g_getenv("GPUMEM_SOURCE"), "docs", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (!g_str_has_suffix(name, ".md"))
            continue;
        g_assert(count < MAX_PAGES);
        g_snprintf(pages[count++].path, sizeof pages->path, "docs/%s", name);
    }
    return cr_make_param_array(struct page, pages, count);
}

ParameterizedTest(struct page *page, docs, commands_run)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(source_path(page->path), &text, NULL, NULL), "cannot read %s", page->path);
    g_auto(GStrv) parts = g_strsplit(text, "\n```", -1);
    for (char **part = parts; *part; part++) {
        if (g_str_has_prefix(*part, "sh\n"))
            run_commands(*part + strlen("sh\n"));
        else if (g_str_has_prefix(*part, "yaml\n"))
            write_named_file(*part + strlen("yaml\n"));
    }
}

Test(docs, help_examples_run)
{
    const char *examples =
        shell_ok("for c in $(gpumem --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); do "
                 "gpumem $c --help | sed -n '/^Examples:/,$s/^  //p'; done | grep ' traces/'");
    assert_has(examples, "gpumem compare traces/");
    run_commands(examples);
}
