#include "sim/report/html.h"
#include "sim/report/page.h"

#define MAX_RESOURCES 20 /* under one cause */

static double row_bytes(const struct gm_traffic *row)
{
    return row->read_bytes + row->write_bytes;
}

static int heaviest_first(gconstpointer a, gconstpointer b)
{
    return (row_bytes(a) < row_bytes(b)) - (row_bytes(a) > row_bytes(b));
}

/* A name, its total, and a bar with a part for each cause. */
static void print_line(FILE *out, const char *tag, const char *name, const double bytes[GM_CAUSE_COUNT],
                       double scale_bytes)
{
    double total_bytes = 0;
    for (int cause = 0; cause < GM_CAUSE_COUNT; cause++)
        total_bytes += bytes[cause];
    gm_html_printf(out, "<%s><span title='%s'>%s</span><span class=n>%s</span><span class=bar>", tag, name,
                   name, GM_BYTES(total_bytes));
    for (int cause = 0; cause < GM_CAUSE_COUNT; cause++)
        if (bytes[cause] > 0)
            fprintf(out, "<i class=c%d style='width:%.1f%%' title=%s></i>", cause,
                    100 * MIN(bytes[cause] / scale_bytes, 1), gm_causes[cause].name);
    fprintf(out, "</span></%s>\n", tag);
}

static void print_part(FILE *out, const char *tag, const char *name, enum gm_cause cause, double part_bytes,
                       double scale_bytes)
{
    double bytes[GM_CAUSE_COUNT] = {0};
    bytes[cause] = part_bytes;
    print_line(out, tag, name, bytes, scale_bytes);
}

static void print_cause(FILE *out, const struct gm_result *result, const GArray *rows, enum gm_cause cause,
                        double total_bytes, double scale_bytes)
{
    fputs("<details>", out);
    print_part(out, "summary", gm_causes[cause].name, cause, total_bytes, scale_bytes);
    for (guint i = 0, shown = 0; i < rows->len && shown < MAX_RESOURCES; i++) {
        const struct gm_traffic *row = &g_array_index(rows, struct gm_traffic, i);
        if (row->cause != cause)
            continue;
        g_autofree char *name = g_strconcat(result->resources[row->resource].name,
                                            row->estimated_bytes > 0 ? " (estimated)" : "", NULL);
        print_part(out, "p", name, cause, row_bytes(row), scale_bytes);
        total_bytes -= row_bytes(row);
        shown++;
    }
    if (total_bytes > 0)
        print_part(out, "p", "(others)", cause, total_bytes, scale_bytes);
    fputs("</details>", out);
}

static void print_pass(FILE *out, const struct gm_result *result, const char *name, GArray *rows,
                       double scale_bytes)
{
    double bytes[GM_CAUSE_COUNT] = {0};
    g_array_sort(rows, heaviest_first);
    for (guint i = 0; i < rows->len; i++)
        bytes[g_array_index(rows, struct gm_traffic, i).cause] +=
            row_bytes(&g_array_index(rows, struct gm_traffic, i));
    fputs("<details>", out);
    print_line(out, "summary", name, bytes, scale_bytes);
    for (enum gm_cause cause = 0; cause < GM_CAUSE_COUNT; cause++)
        if (bytes[cause] > 0)
            print_cause(out, result, rows, cause, bytes[cause], scale_bytes);
    fputs("</details>\n", out);
}

void gm_page_tree(FILE *out, const struct gm_runs *one_run, double scale_bytes)
{
    const struct gm_result *result = one_run->results[0];
    g_autoptr(GArray) items = gm_breakdown(one_run, GM_BY_PASS);
    g_autoptr(GPtrArray) rows_by_item = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree GArray **rows_by_pass = g_new0(GArray *, result->pass_count);
    GArray *last = NULL; /* takes the passes that have no item of their own */
    for (guint i = 0; i < items->len; i++) {
        last = g_array_new(false, false, sizeof(struct gm_traffic));
        g_ptr_array_add(rows_by_item, last);
        if (g_array_index(items, struct gm_item, i).key != GM_NONE)
            rows_by_pass[g_array_index(items, struct gm_item, i).index] = last;
    }
    for (uint32_t i = 0; i < result->traffic_count; i++) {
        GArray *own = rows_by_pass[result->traffic[i].pass];
        g_array_append_val(own ? own : last, result->traffic[i]);
    }
    fputs("<div class=tree>\n", out);
    for (guint i = 0; i < items->len; i++)
        print_pass(out, result, g_array_index(items, struct gm_item, i).name, rows_by_item->pdata[i],
                   scale_bytes);
    fputs("</div>\n", out);
}
