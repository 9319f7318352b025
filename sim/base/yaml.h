/* A YAML or JSON document as a tree that knows its lines.
 *
 * Aliases and merge keys are resolved. The keys of a map are distinct scalars. A document that is ambiguous,
 * or that would expand past a limit, is refused. */
#ifndef GM_BASE_YAML_H
#define GM_BASE_YAML_H

#include "sim/base/arena.h"
#include "sim/base/error.h"

#define GM_MAX_YAML_BYTES (256U << 20)
#define GM_MAX_YAML_DEPTH 32
#define GM_MAX_YAML_ALIASED_NODES 20000000
#define GM_MAX_YAML_MERGED_KEYS 2000000 /* these are copied, where an alias only refers */

enum gm_node_kind { GM_NODE_NULL, GM_NODE_SCALAR, GM_NODE_LIST, GM_NODE_MAP };

struct gm_node {
    enum gm_node_kind kind;
    uint32_t line;
    uint32_t count; /* of a list's items or a map's entries */
    union {
        const char *text; /* of a scalar or a null, as written */
        const struct gm_node *items;
        const struct gm_entry *entries;
    };
};

struct gm_entry {
    struct gm_node key, value;
};

/* Sees each entry of the outermost map as soon as it is parsed, so that work can start on it. */
struct gm_yaml_observer {
    void (*see)(void *context, const struct gm_entry *entry);
    void *context;
};

/* The tree lives in the arena. `path` names the text in errors. `observer` may be NULL. */
const struct gm_node *gm_yaml_parse(struct gm_arena *arena, const char *path, const char *text,
                                    size_t size_bytes, const struct gm_yaml_observer *observer,
                                    GError **error);

/* The value of a key, or NULL if the node is no map or lacks it. */
const struct gm_node *gm_yaml_find(const struct gm_node *map, const char *key);

/* Outermost keys that readers pass over: `$schema` for editors, and `x-NAME` as a home for anchors. */
static inline bool gm_yaml_is_ignored(const char *key)
{
    return !strcmp(key, "$schema") || g_str_has_prefix(key, "x-");
}

/* Checks that the root is a map with `key: 1`, which says what kind of file it is. */
bool gm_yaml_check_version(const struct gm_node *root, const char *path, const char *key, GError **error);

/* Appends a scalar that reads back as this text, quoted only if it has to be. */
void gm_yaml_append(GString *out, const char *text);

#endif
