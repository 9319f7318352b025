/* One table for every output format. Add the columns, then the cells row by row. */
#ifndef GM_REPORT_TABLE_H
#define GM_REPORT_TABLE_H

#include "sim/report/text.h"

#include <jansson.h>

enum gm_report_format { GM_REPORT_TABLE, GM_REPORT_JSON, GM_REPORT_CSV, GM_REPORT_HTML };

typedef struct gm_table GmTable; /* for g_autoptr */

struct gm_table *gm_table_new(void);
void gm_table_free(struct gm_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmTable, gm_table_free)

/* CSV, JSON and --columns know a column by its key; people see its title, or the key if that is NULL. */
void gm_table_column(struct gm_table *table, const char *key, const char *title, enum gm_unit unit);

/* Each adds the next cell. Text is copied; NULL and NAN leave the cell empty. */
void gm_table_text(struct gm_table *table, const char *text);
void gm_table_number(struct gm_table *table, double value);
void gm_table_quantity(struct gm_table *table, double value, enum gm_unit unit); /* whatever its column's */
void gm_table_flag(struct gm_table *table, bool value);

size_t gm_table_row_count(const struct gm_table *table);

/* Drops the rows and keeps the columns and their widths, for output that streams. */
void gm_table_clear(struct gm_table *table);

/* Keeps only the columns with these keys, in this order. `keys` ends with NULL; if it is NULL, all stay. */
bool gm_table_select(struct gm_table *table, const char *const *keys, GError **error);

/* JSON is an array with an object for each row, and HTML a <table> for a page. */
void gm_table_print(struct gm_table *table, FILE *out, enum gm_report_format format, bool header);
json_t *gm_table_json(const struct gm_table *table);

#endif
