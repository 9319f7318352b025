#include "tests/cli/program.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test a process of its own, so these belong to one test. */
static const char *directory;
static GSList *kept;

static void *keep(void *memory)
{
    kept = g_slist_prepend(kept, memory);
    return memory;
}

const char *work_path(const char *name)
{
    if (!directory) {
        directory = scratch_path(".");
        const char *const folders[] = {"traces", "configs", "scripts", "tests"};
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
            cr_assert_eq(symlink(source_path(folders[i]), work_path(folders[i])), 0);
    }
    return keep(g_build_filename(directory, name, NULL));
}

void work_write(const char *name, const char *text)
{
    scratch_file(name, text);
}

const char *work_text(const char *name)
{
    char *text = NULL;
    g_file_get_contents(work_path(name), &text, NULL, NULL);
    return keep(text);
}

static struct outcome run_line(const char *line)
{
    cr_assert_not_null(getenv("GPUMEM"), "GPUMEM must name the program");
    g_autofree char *program_directory = g_path_get_dirname(getenv("GPUMEM"));
    g_autofree char *path = g_strjoin(":", program_directory, getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, true);
    const char *arguments[] = {"bash", "-o", "pipefail", "-c", line, NULL};
    char *out, *err;
    int status;
    cr_assert(g_spawn_sync(work_path("."), (char **)arguments, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                           &out, &err, &status, NULL));
    return (struct outcome){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), keep(out),
                            keep(err)};
}

static const char *run_ok(const char *line)
{
    struct outcome outcome = run_line(line);
    cr_assert_eq(outcome.status, 0, "%s\nexits %d: %s", line, outcome.status, outcome.err);
    return outcome.out;
}

#define FORMATTED(format)                                       \
    ({                                                          \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        char *line = keep(g_strdup_vprintf(format, arguments)); \
        va_end(arguments);                                      \
        line;                                                   \
    })

struct outcome shell(const char *format, ...)
{
    return run_line(FORMATTED(format));
}

const char *shell_ok(const char *format, ...)
{
    return run_ok(FORMATTED(format));
}

json_t *shell_json(const char *format, ...)
{
    const char *text = run_ok(FORMATTED(format));
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(root, "%s in:\n%s", error.text, text);
    return keep(root);
}

void assert_refused(const char *command_line, const char *message)
{
    struct outcome outcome = run_line(command_line);
    cr_assert_eq(outcome.status, 2, "%s\nexits %d: %s", command_line, outcome.status, outcome.err);
    cr_assert_str_empty(outcome.out, "%s\nprints %s", command_line, outcome.out);
    assert_has(outcome.err, message);
}

json_t *json_at(json_t *root, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++) {
        root = json_is_array(root) ? json_array_get(root, strtoul(*step, NULL, 10))
                                   : json_object_get(root, *step);
        cr_assert_not_null(root, "no %s in %s", *step, path);
    }
    return root;
}

double number_at(json_t *root, const char *path)
{
    cr_assert(json_is_number(json_at(root, path)), "%s is no number", path);
    return json_number_value(json_at(root, path));
}

const char *text_at(json_t *root, const char *path)
{
    cr_assert(json_is_string(json_at(root, path)), "%s is no text", path);
    return json_string_value(json_at(root, path));
}
