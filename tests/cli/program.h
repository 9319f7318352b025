/* Runs the program as a user would. Each test has an empty working directory of its own, in which `traces`,
 * `configs`, `scripts` and `tests` lead to the source tree's. What these return lives as long as the test. */
#ifndef GM_TESTS_CLI_PROGRAM_H
#define GM_TESTS_CLI_PROGRAM_H

#include "tests/support/support.h"

#include <jansson.h>

struct outcome {
    int status; /* 128 + N for signal N */
    const char *out, *err;
};

/* A bash command line, with gpumem on the PATH. */
struct outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The output of a command line that must succeed, as text or parsed. */
const char *shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);
json_t *shell_json(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The command line must exit 2, print no result, and say `message` on stderr. */
void assert_refused(const char *command_line, const char *message);

/* Files of the working directory. work_text gives NULL for one that does not exist. */
const char *work_path(const char *name);
void work_write(const char *name, const char *text);
const char *work_text(const char *name);

/* The value at a path such as "runs.1.dram.total_bytes", which must exist. */
json_t *json_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);

#define assert_holds(text, part, expected)                                                                   \
    do {                                                                                                     \
        const char *text_ = (text), *part_ = (part);                                                         \
        cr_assert((strstr(text_, part_) != NULL) == (expected), "%s\"%s\" in:\n%s", (expected) ? "no " : "", \
                  part_, text_);                                                                             \
    } while (0)
#define assert_has(text, part) assert_holds(text, part, true)
#define assert_lacks(text, part) assert_holds(text, part, false)

#endif
