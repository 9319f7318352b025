/* Imports as the program makes them: each trace is written and read back, so it is known to be valid.
 * What these return lives as long as the test. */
#ifndef GM_TESTS_IMPORT_IMPORTED_H
#define GM_TESTS_IMPORT_IMPORTED_H

#include "sim/import/import.h"
#include "tests/cli/program.h"

/* JSON with ' for ", so that it reads well inside C strings. */
json_t *parse_json(const char *format, ...) G_GNUC_PRINTF(1, 2);
json_t *parse_json_list(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

/* A dump or JSON lines. `options` may be NULL. */
struct gm_trace *import_bytes(const void *data, size_t size_bytes, const struct gm_import_options *options);
struct gm_trace *import_file(const char *relative_path);
const char *import_error(const void *data, size_t size_bytes, const struct gm_import_options *options);
void assert_refusal(const char *text, const char *message);

/* The commands, joined by "; ". A pass is "ATTACHMENT load/store, ...: DRAWS", with the actions of stencil
 * in brackets where they differ, and "> TARGET" for a resolve. "@N" is a mip and "[N]" a layer. */
const char *outline(const struct gm_trace *trace);

/* Each on a line of its own. */
const char *notes_of(const struct gm_trace *trace);

const struct gm_resource *resource_named(const struct gm_trace *trace, const char *name);

/* Counted through all passes. */
const struct gm_draw *draw_at(const struct gm_trace *trace, uint32_t index);

/* The names of the bound resources, joined by spaces. */
const char *names_of(const struct gm_trace *trace, struct gm_bindings bindings);

double samples_passed(const struct gm_trace *trace);

#define assert_outline(trace, expected) cr_assert_str_eq(outline(trace), expected, "%s", outline(trace))
#define assert_rect(rect, ...) cr_assert_arr_eq(&(rect), (&(struct gm_rect){__VA_ARGS__}), sizeof(rect))

#endif
