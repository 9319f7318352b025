#include "sim/base/schema.h"

#include <math.h>

static json_t *bound(double value)
{
    return value == round(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

json_t *gm_schema_number(enum gm_quantity quantity, double min, double max, const char *word)
{
    g_autofree char *pattern = g_strconcat("^[-+]?[0-9.]", word ? "|^" : NULL, word, "$", NULL);
    return json_pack("{s[ss] so* so* ss}", "type", quantity == GM_QUANTITY_REAL ? "number" : "integer",
                     "string", "minimum", bound(min), "maximum", bound(max), "pattern", pattern);
}

json_t *gm_schema_choice(const char *(*choice)(uint32_t index))
{
    json_t *names = json_array();
    for (uint32_t i = 0; choice(i); i++)
        json_array_append_new(names, json_string(choice(i)));
    return json_pack("{so}", "enum", names);
}

json_t *gm_schema_object(void)
{
    return json_pack("{ss s{} sb}", "type", "object", "properties", "additionalProperties", false);
}

json_t *gm_schema_root(json_t *object, const char *title)
{
    json_t *root = json_pack("{ss ss s{s{}}}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                             title, "patternProperties", "^(x-|\\$schema$)");
    json_object_update_new(root, object);
    return root;
}
