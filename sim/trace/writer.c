/* Writes a trace, and its geometry file if it has captured data. */
#include "sim/trace/io.h"

#include "sim/base/file.h"
#include "sim/trace/keys/field.h"

/* NAME.yaml has NAME.geometry. Any other name keeps its ending, so that two traces never share one. */
static char *geometry_path(const char *path)
{
    size_t stem_bytes = strlen(path) - (g_str_has_suffix(path, ".yaml") ? strlen(".yaml") : 0);
    return g_strdup_printf("%.*s.geometry", (int)stem_bytes, path);
}

static bool write_geometry(struct gm_geometry *geometry, const char *trace_path, GString *header,
                           GError **error)
{
    if (g_file_test(trace_path, G_FILE_TEST_EXISTS) && !g_file_test(trace_path, G_FILE_TEST_IS_REGULAR))
        return gm_fail(error, (struct gm_where){trace_path, 0},
                       "is not a plain file, so no geometry file can be written beside it");
    g_autofree char *path = geometry_path(trace_path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GBytes) file = gm_geometry_encode(geometry);
    gm_yaml_append(g_string_append(header, "geometry: {file: "), name);
    g_string_append_printf(header, ", checksum: \"%s\"}\n", geometry->checksum);
    return gm_file_write(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
}

bool gm_trace_write(const struct gm_trace *trace, const char *path, GError **error)
{
    if (!gm_file_check_output(path, error))
        return false;
    struct gm_io io = {.trace = (struct gm_trace *)trace, .arrays = gm_array_set_new()};
    g_autoptr(GString) header = g_string_new("gpumem_trace: 1\n");
    g_autoptr(GString) text = g_string_new(NULL);
    gm_write_record(&io, &gm_trace_record, trace, text);
    struct gm_geometry geometry = gm_array_set_geometry(io.arrays);
    bool written = !geometry.count || write_geometry(&geometry, path, header, error);
    gm_array_set_free(io.arrays);
    g_string_append_c(g_string_prepend(text, header->str), '\n');
    return written && gm_file_write(path, text->str, text->len, error);
}
