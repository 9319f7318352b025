/* Says why libyaml refused a text, in plain words where the cause is a common slip. */
#ifndef GM_BASE_YAML_SYNTAX_H
#define GM_BASE_YAML_SYNTAX_H

#include "sim/base/error.h"

#include <yaml.h>

/* Returns false. */
bool gm_yaml_fail_syntax(const yaml_parser_t *yaml, const char *path, const char *text, size_t size_bytes,
                         GError **error);

#endif
