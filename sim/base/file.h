/* Reads whole files, and remembers them so that no output replaces one. */
#ifndef GM_BASE_FILE_H
#define GM_BASE_FILE_H

#include "sim/base/error.h"

/* Reads a file or a pipe, and refuses one of more than `max_bytes`. */
GBytes *gm_file_read(const char *path, size_t max_bytes, GError **error);

/* For an input that is read in some other way. */
void gm_file_note_input(const char *path);

/* For a process that goes on to unrelated work. */
void gm_file_forget_inputs(void);

/* Fails if the path names an input, by whatever link. */
bool gm_file_check_output(const char *path, GError **error);

#endif
