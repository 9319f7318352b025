/* Outputs that appear whole or not at all, and never in place of an input.
 *
 * An output is written beside its destination and renamed over it once the command has ended well. */
#include "sim/cli/frame.h"

#include "sim/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    char *path;        /* as the user gave it */
    char *destination; /* with links followed */
    char *draft;       /* NULL for a device or pipe, which is written directly */
    FILE *stream;      /* NULL where the command writes the path itself */
};

/* Only ever pushed to, so that a signal handler may walk it at any moment. */
struct leftover {
    struct leftover *next;
    char *path;
};

static GSList *outputs;
static struct leftover *_Atomic leftovers;

void gm_cli_remove_at_exit(const char *path)
{
    struct leftover *leftover = g_new(struct leftover, 1);
    *leftover = (struct leftover){leftovers, g_strdup(path)};
    leftovers = leftover;
}

static void remove_leftovers(void)
{
    for (const struct leftover *leftover = leftovers; leftover; leftover = leftover->next)
        if (unlink(leftover->path) != 0)
            rmdir(leftover->path);
}

/* Dying of the same signal tells the shell what happened. */
static void die_cleanly(int signal_number)
{
    remove_leftovers();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void gm_cli_catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        if (signal(fatal[i], die_cleanly) == SIG_IGN)
            signal(fatal[i], SIG_IGN); /* as nohup asked */
    signal(SIGXFSZ, SIG_IGN);          /* a file size limit is then a write error like any other */
}

static bool fail_to_write(const char *path, GError **error)
{
    return gm_fail(error, (struct gm_where){path, 0}, "cannot write: %s", g_strerror(errno ? errno : EIO));
}

/* The path with links followed, even where the file itself does not exist yet. */
static char *resolve(const char *path)
{
    char *real_path = realpath(path, NULL);
    if (real_path)
        return real_path;
    g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real_directory = realpath(directory, NULL);
    return real_directory ? g_build_filename(real_directory, name, NULL) : g_strdup(path);
}

static bool is_device_or_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool is_writable(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/")) {
        errno = EISDIR;
        return false;
    }
    g_autofree char *directory = g_path_get_dirname(path);
    return *path && access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : directory, W_OK) == 0;
}

static struct output *claim(const char *path, GError **error)
{
    if (!gm_file_check_output(path, error))
        return NULL;
    if (!is_writable(path)) {
        fail_to_write(path, error);
        return NULL;
    }
    struct output *output = g_new0(struct output, 1);
    output->path = g_strdup(path);
    output->destination = resolve(path);
    outputs = g_slist_prepend(outputs, output);
    for (const GSList *item = outputs->next; item && !is_device_or_pipe(path); item = item->next) {
        const struct output *other = item->data;
        if (other->stream && strcmp(other->destination, output->destination) == 0) {
            gm_fail(error, (struct gm_where){path, 0}, "two outputs have this name");
            return NULL;
        }
    }
    return output;
}

bool gm_cli_may_write(const char *path, GError **error)
{
    return claim(path, error) != NULL;
}

static FILE *open_draft(struct output *output)
{
    g_autofree char *directory = g_path_get_dirname(output->destination);
    output->draft = g_build_filename(directory, ".gpumem-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(output->draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    gm_cli_remove_at_exit(output->draft);
    struct stat replaced;
    if (stat(output->destination, &replaced) == 0)
        fchmod(descriptor, replaced.st_mode & 0777);
    return fdopen(descriptor, "w");
}

FILE *gm_cli_open(const char *path, GError **error)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return stdout;
    struct output *output = claim(path, error);
    if (!output)
        return NULL;
    output->stream = is_device_or_pipe(path) ? fopen(path, "we") : open_draft(output);
    if (!output->stream)
        fail_to_write(path, error);
    return output->stream;
}

static bool flush(FILE *stream)
{
    return fflush(stream) == 0 && !ferror(stream);
}

static void free_output(gpointer data)
{
    struct output *output = data;
    g_free(output->path);
    g_free(output->destination);
    g_free(output->draft);
    g_free(output);
}

bool gm_cli_finish_files(bool keep, GError **error)
{
    if (keep && !flush(stdout))
        keep = fail_to_write("standard output", error);
    for (const GSList *item = outputs; item; item = item->next) {
        const struct output *output = item->data;
        if (!output->stream)
            continue;
        bool flushed = flush(output->stream);
        if ((fclose(output->stream) != 0 || !flushed) && keep)
            keep = fail_to_write(output->path, error);
        keep = keep && gm_file_check_output(output->path, error); /* it may have been read since */
    }
    for (const GSList *item = outputs; item && keep; item = item->next) {
        const struct output *output = item->data;
        if (output->draft && rename(output->draft, output->destination) != 0)
            keep = fail_to_write(output->path, error);
    }
    remove_leftovers();
    g_slist_free_full(g_steal_pointer(&outputs), free_output);
    return keep;
}
