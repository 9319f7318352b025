#include "sim/base/yaml_syntax.h"

/* libyaml notices some slips only on the line after them. */
static const struct {
    const char *pattern, *cause;
} slips[] = {
    {"^ *\t", "a tab indents this line; YAML needs spaces"},
    {"^```", "this line is a Markdown fence, not YAML; remove it"},
    {"^[^#\"']*\xc2\xa0", "this line has a no-break space where YAML needs a plain one"},
    {"^ *(- )?\\w+:[^ \r]", "a space must follow the colon after a key"},
};

static const char *slip_on_line(const char *text, size_t size_bytes, uint32_t line)
{
    const char *start = text, *end = text + size_bytes;
    for (; start < end && line > 1; start++)
        line -= *start == '\n';
    const char *line_end = memchr(start, '\n', (size_t)(end - start));
    g_autofree char *content = g_strndup(start, (size_t)MIN((line_end ? line_end : end) - start, 1024));
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        if (g_regex_match_simple(slips[i].pattern, content, G_REGEX_RAW, 0))
            return slips[i].cause;
    return NULL;
}

bool gm_yaml_fail_syntax(const yaml_parser_t *yaml, const char *path, const char *text, size_t size_bytes,
                         GError **error)
{
    struct gm_where where = {path, (uint32_t)yaml->problem_mark.line + 1};
    if (yaml->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < MIN(yaml->problem_offset, size_bytes); i++)
            where.line += text[i] == '\n';
        return gm_fail(error, where,
                       "%s; the file must be text, in UTF-8 or in UTF-16 with a byte-order mark",
                       yaml->problem);
    }
    for (uint32_t line = where.line; line && line + 1 >= where.line; line--) {
        const char *cause = slip_on_line(text, size_bytes, line);
        if (cause)
            return gm_fail(error, (struct gm_where){path, line}, "%s", cause);
    }
    if (!yaml->context || yaml->context_mark.line == yaml->problem_mark.line)
        return gm_fail(error, where, "%s", yaml->problem ? yaml->problem : "out of memory");
    return gm_fail(error, where, "%s %s that starts on line %zu", yaml->problem, yaml->context,
                   yaml->context_mark.line + 1);
}
