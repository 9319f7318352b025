/* Where libyaml falls short: plain words for common slips, and the one part of JSON that it does not read. */
#ifndef GM_BASE_YAML_SYNTAX_H
#define GM_BASE_YAML_SYNTAX_H

#include "sim/base/error.h"

#include <yaml.h>

/* Says why libyaml refused the text. Returns false. */
bool gm_yaml_fail_syntax(const yaml_parser_t *yaml, const char *path, const char *text, size_t size_bytes,
                         GError **error);

/* JSON escapes a character past U+FFFF as two surrogates, which YAML forbids. Returns the text with YAML's
 * escape for those, or NULL if it needs none. The caller frees it. */
char *gm_yaml_from_json(const char *text, size_t size_bytes);

#endif
