#include "sim/base/text.h"

enum { MAX_GUESS_BYTES = 64 };

static const char *skip_separators(const char *word)
{
    while (*word == '_' || *word == '-' || *word == '.' || *word == ' ')
        word++;
    return word;
}

char *gm_fold(const char *word)
{
    char *folded = g_malloc(strlen(word) + 1), *end = folded;
    while (*(word = skip_separators(word)))
        *end++ = g_ascii_tolower(*word++);
    *end = 0;
    return folded;
}

bool gm_same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && !*b;
    }
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    size_t costs[MAX_GUESS_BYTES + 1][MAX_GUESS_BYTES + 1];
    for (size_t i = 0; i <= a_bytes; i++) {
        for (size_t j = 0; j <= b_bytes; j++) {
            size_t cost = i + j;
            if (i && j)
                cost = MIN(MIN(costs[i - 1][j], costs[i][j - 1]) + 1,
                           costs[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = cost;
        }
    }
    return costs[a_bytes][b_bytes];
}

void gm_guess_consider(struct gm_guess *guess, const char *candidate)
{
    g_autofree char *a = gm_fold(guess->word), *b = gm_fold(candidate);
    size_t a_bytes = strlen(a), b_bytes = strlen(b);
    if (MAX(a_bytes, b_bytes) > MAX_GUESS_BYTES)
        return;
    size_t distance = edit_distance(a, a_bytes, b, b_bytes);
    bool contained = MIN(a_bytes, b_bytes) >= 3 && (strstr(a, b) || strstr(b, a));
    bool near = contained || distance <= (MAX(a_bytes, b_bytes) + 1) / 3;
    if (near && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

bool gm_fail_unknown(GError **error, struct gm_where where, const char *what, const struct gm_guess *guess)
{
    if (guess->best)
        return gm_fail(error, where, "unknown %s '%s'; did you mean '%s'?", what, guess->word, guess->best);
    return gm_fail(error, where, "unknown %s '%s'", what, guess->word);
}

bool gm_parse_choice(const char *text, const char *(*choice)(uint32_t index), uint32_t *index, GError **error)
{
    for (uint32_t i = 0; choice(i); i++) {
        if (gm_same_word(text, choice(i))) {
            *index = i;
            return true;
        }
    }
    struct gm_guess guess = {.word = text};
    g_autoptr(GString) choices = g_string_new(NULL);
    for (uint32_t i = 0; choice(i); i++) {
        gm_guess_consider(&guess, choice(i));
        g_string_append_printf(choices, "%s%s", i ? ", " : "", choice(i));
    }
    if (guess.best)
        g_string_append_printf(choices, "; did you mean '%s'?", guess.best);
    return gm_fail(error, GM_NOWHERE, "'%s' is not one of %s", text, choices->str);
}

bool gm_parse_bool(const char *text, bool *value, GError **error)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    struct gm_guess guess = {.word = text};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!g_ascii_strcasecmp(text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    gm_guess_consider(&guess, "true");
    gm_guess_consider(&guess, "false");
    if (guess.best)
        return gm_fail(error, GM_NOWHERE, "'%s' is not true or false; did you mean '%s'?", text, guess.best);
    return gm_fail(error, GM_NOWHERE, "'%s' is not true or false", text);
}
