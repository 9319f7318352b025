/* Words as people type them, and "did you mean". */
#ifndef GM_BASE_TEXT_H
#define GM_BASE_TEXT_H

#include "sim/base/error.h"

/* In lower case, and without `_`, `-`, `.` and spaces. The caller frees it. */
char *gm_fold(const char *word);

/* Whether two words fold alike, as DontCare and dont_care do. */
bool gm_same_word(const char *a, const char *b);

/* Finds the nearest of the candidates that it is shown. Start from {.word = WORD}. */
struct gm_guess {
    const char *word, *best;
    size_t distance;
};

void gm_guess_consider(struct gm_guess *guess, const char *candidate);

/* Fails with "unknown WHAT 'WORD'; did you mean 'BEST'?". */
bool gm_fail_unknown(GError **error, struct gm_where where, const char *what, const struct gm_guess *guess);

/* Finds a word among choice(0), choice(1) and so on, up to a NULL. The error lists them. */
bool gm_parse_choice(const char *text, const char *(*choice)(uint32_t index), uint32_t *index,
                     GError **error);

/* true, yes or on; false, no or off. */
bool gm_parse_bool(const char *text, bool *value, GError **error);

#endif
