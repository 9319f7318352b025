#include "sim/trace/io.h"
#include "tests/support/support.h"

static char *contents_of(const char *path, size_t *size_bytes)
{
    char *text;
    cr_assert(g_file_get_contents(path, &text, size_bytes, NULL));
    return text;
}

static struct gm_trace *write_and_read(const struct gm_trace *trace, const char *name)
{
    GError *error = NULL;
    cr_assert(gm_trace_write(trace, scratch_path(name), &error), "%s", error ? error->message : "");
    struct gm_trace *copy = gm_trace_read(scratch_path(name), &error);
    cr_assert_not_null(copy, "%s", error ? error->message : "");
    return copy;
}

Test(trace_writer, a_second_round_trip_gives_the_same_text)
{
    struct gm_trace *first = write_and_read(read_trace("tests/data/every-key.yaml"), "a.yaml");
    gm_trace_free(write_and_read(first, "b.yaml"));
    g_autofree char *a = contents_of(scratch_path("a.yaml"), NULL),
                    *b = contents_of(scratch_path("b.yaml"), NULL);
    cr_assert_str_eq(strstr(a, "checksum"), strstr(b, "checksum"));
    gm_trace_free(first);
}
