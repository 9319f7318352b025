/* Pieces of JSON Schema (draft 7, which editors know best). A schema holds the usual spelling of each value;
 * the readers take more. */
#ifndef GM_BASE_SCHEMA_H
#define GM_BASE_SCHEMA_H

#include "sim/base/units.h"

#include <jansson.h>

/* A number in its range, or one with a suffix or underscores; or else `word`, unless that is NULL. */
json_t *gm_schema_number(enum gm_quantity quantity, double min, double max, const char *word);
json_t *gm_schema_choice(const char *(*choice)(uint32_t index));

/* An object with no keys but those that are added to its "properties". */
json_t *gm_schema_object(void);

/* Makes an object the schema of a whole file. */
json_t *gm_schema_root(json_t *object, const char *title);

#endif
