/* Errors carry their input's file and line. Library code returns them; only the CLI prints and exits. */
#ifndef GM_BASE_ERROR_H
#define GM_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A place in an input. `file` may be NULL and `line` 0 where there is none. */
struct gm_where {
    const char *file;
    uint32_t line;
};

#define GM_NOWHERE ((struct gm_where){0})

/* Sets "FILE:LINE: cause" and returns false, so that a caller can `return gm_fail(...)`. */
bool gm_fail(GError **error, struct gm_where where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts a place, and then a key unless it is NULL, before the text of an error. Returns false. */
bool gm_place_error(GError **error, struct gm_where where, const char *key);

#endif
