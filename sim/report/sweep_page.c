#include "sim/report/sweep_page.h"

#include "sim/report/chart.h"
#include "sim/report/html.h"
#include "sim/report/result.h"

#include <math.h>

/* The verdict names the smallest design that comes this near to the least traffic. */
#define NEAR_SHARE 0.05
/* An axis whose values span this factor is drawn logarithmically. */
#define LOGARITHMIC_SPAN 8

/* The points, each in a line: those of one model on one device. */
struct view {
    FILE *out;
    const struct gm_sweep *sweep;
    struct gm_sweep_range points;
    uint32_t count;
    const struct gm_sweep_figures *figures;
    GPtrArray *labels, *line_names;
    uint32_t *lines;
};

struct gm_sweep_figures gm_sweep_figures_of(const struct gm_result *result)
{
    const double *stats = result->stats;
    return (struct gm_sweep_figures){stats[GM_STAT_TOTAL_BYTES], stats[GM_STAT_ON_CHIP_BYTES],
                                     stats[GM_STAT_FRAME_NS], stats[GM_STAT_STALL_NS]};
}

static int compare_by_memory(const void *a, const void *b, void *context)
{
    const struct gm_sweep_figures *figures = context;
    const struct gm_sweep_figures *left = figures + *(const uint32_t *)a,
                                  *right = figures + *(const uint32_t *)b;
    if (left->on_chip_bytes != right->on_chip_bytes)
        return left->on_chip_bytes < right->on_chip_bytes ? -1 : 1;
    return (left->total_bytes > right->total_bytes) - (left->total_bytes < right->total_bytes);
}

GArray *gm_pareto_front(const struct gm_sweep_figures *figures, uint32_t count)
{
    GArray *front = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), count);
    for (uint32_t i = 0; i < count; i++)
        g_array_append_val(front, i);
    g_array_sort_with_data(front, compare_by_memory, (void *)figures);
    uint32_t *indices = &g_array_index(front, uint32_t, 0), kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || figures[indices[i]].total_bytes < figures[indices[kept - 1]].total_bytes)
            indices[kept++] = indices[i];
    return g_array_set_size(front, kept);
}

char *gm_sweep_line_name(const struct gm_sweep *sweep, const struct gm_config *config)
{
    const char *model = gm_model_name(config->pipeline.model);
    return sweep->device_count > 1 ? g_strdup_printf("%s %s", config->name, model) : g_strdup(model);
}

static void name_points(struct view *view)
{
    for (uint32_t i = 0; i < view->count; i++) {
        const struct gm_config config = gm_sweep_config(view->sweep, view->points.start + i);
        g_autofree char *name = gm_sweep_line_name(view->sweep, &config);
        if (!g_ptr_array_find_with_equal_func(view->line_names, name, g_str_equal, &view->lines[i])) {
            view->lines[i] = view->line_names->len;
            g_ptr_array_add(view->line_names, g_steal_pointer(&name));
        }
        g_ptr_array_add(view->labels, gm_sweep_describe(view->sweep, &config));
    }
}

static void print_verdict(const struct view *view, const GArray *front)
{
    const uint32_t *indices = &g_array_index(front, uint32_t, 0), best = indices[front->len - 1];
    const struct gm_sweep_figures *figures = view->figures;
    while (figures[*indices].total_bytes > figures[best].total_bytes * (1 + NEAR_SHARE))
        indices++;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s moves least: %s a frame, for %s on chip.", (char *)view->labels->pdata[best],
                    GM_BYTES(figures[best].total_bytes), GM_CAPACITY(figures[best].on_chip_bytes));
    if (*indices != best)
        g_string_append_printf(text, " %s comes within %.0f%% of that for %s.",
                               (char *)view->labels->pdata[*indices], NEAR_SHARE * 100,
                               GM_CAPACITY(figures[*indices].on_chip_bytes));
    gm_html_verdict(view->out, text->str);
}

/* The arrays of the series are added to `owned`. */
static struct gm_series memory_series(const struct view *view, const GArray *indices, GPtrArray *owned)
{
    double *x = g_new(double, indices->len), *y = g_new(double, indices->len);
    const char **labels = g_new(const char *, indices->len);
    for (uint32_t i = 0; i < indices->len; i++) {
        uint32_t point = g_array_index(indices, uint32_t, i);
        x[i] = view->figures[point].on_chip_bytes;
        y[i] = view->figures[point].total_bytes;
        labels[i] = view->labels->pdata[point];
    }
    g_ptr_array_add(owned, x);
    g_ptr_array_add(owned, y);
    g_ptr_array_add(owned, labels);
    return (struct gm_series){
        .x = x, .y = y, .labels = labels, .count = indices->len, .stroke = GM_STROKE_POINTS};
}

static bool spans_widely(double least, double most)
{
    return least > 0 && most >= LOGARITHMIC_SPAN * least;
}

static void plot_front(const struct view *view, const GArray *front)
{
    uint32_t line_count = view->line_names->len;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree struct gm_series *series = g_new(struct gm_series, line_count + 1);
    double most_bytes = 0;
    for (uint32_t line = 0; line < line_count; line++) {
        g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (uint32_t i = 0; i < view->count; i++) {
            most_bytes = fmax(most_bytes, view->figures[i].on_chip_bytes);
            if (view->lines[i] == line)
                g_array_append_val(indices, i);
        }
        series[line] = memory_series(view, indices, owned);
        series[line].name = view->line_names->pdata[line];
    }
    series[line_count] = memory_series(view, front, owned);
    series[line_count].name = "Pareto front";
    series[line_count].stroke = GM_STROKE_STEPS;
    const struct gm_plot plot = {
        {"On-chip memory", GM_UNIT_CAPACITY, spans_widely(series[line_count].x[0], most_bytes)},
        {"DRAM traffic a frame", GM_UNIT_BYTES, false},
        series,
        line_count + 1};
    gm_chart_plot(view->out, &plot);
}

static void list_front(const struct view *view, const GArray *front)
{
    g_autoptr(GmTable) table = gm_table_new();
    gm_table_column(table, "Point", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "On chip", NULL, GM_UNIT_CAPACITY);
    gm_table_column(table, "Traffic", NULL, GM_UNIT_BYTES);
    gm_table_column(table, "Frame", NULL, GM_UNIT_NS);
    gm_table_column(table, "Stalled", NULL, GM_UNIT_NS);
    for (uint32_t i = 0; i < front->len; i++) {
        uint32_t point = g_array_index(front, uint32_t, i);
        gm_table_text(table, view->labels->pdata[point]);
        gm_table_number(table, view->figures[point].on_chip_bytes);
        gm_table_number(table, view->figures[point].total_bytes);
        gm_table_number(table, view->figures[point].frame_ns);
        gm_table_number(table, view->figures[point].stall_ns);
    }
    gm_table_print(table, view->out, GM_REPORT_HTML, true);
}

/* The axis's values as numbers, or NULL if one is not a number. */
static double *axis_numbers(const struct gm_sweep_axis *axis)
{
    g_autofree double *numbers = g_new(double, axis->values->len);
    struct gm_config config = {0};
    for (uint32_t i = 0; i < axis->values->len; i++) {
        gm_sweep_axis_apply(axis, i, &config, NULL);
        json_auto_t *value = gm_setting_json(&config, axis->settings->pdata[0]);
        if (!json_is_number(value))
            return NULL;
        numbers[i] = json_number_value(value);
    }
    return g_steal_pointer(&numbers);
}

/* `least` is [line][value]. */
static void plot_numbers(const struct view *view, const struct gm_sweep_axis *axis, const double *numbers,
                         const double *least, struct gm_axis y)
{
    uint32_t count = axis->values->len;
    const struct gm_setting *setting = axis->settings->pdata[0];
    g_autofree struct gm_series *series = g_new(struct gm_series, view->line_names->len);
    for (uint32_t line = 0; line < view->line_names->len; line++)
        series[line] = (struct gm_series){view->line_names->pdata[line],
                                          numbers,
                                          least + (size_t)line * count,
                                          NULL,
                                          count,
                                          GM_STROKE_LINE};
    const struct gm_axis x = {setting->path,
                              setting->key->type == GM_KEY_BYTES ? GM_UNIT_CAPACITY : GM_UNIT_REAL,
                              spans_widely(numbers[0], numbers[count - 1])};
    gm_chart_plot(view->out, &(struct gm_plot){x, y, series, view->line_names->len});
}

/* A bar for each line and value, in the colour of its line. */
static void plot_names(const struct view *view, const struct gm_sweep_axis *axis, const double *least,
                       enum gm_unit unit)
{
    uint32_t count = axis->values->len, line_count = view->line_names->len;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *values = g_new0(double, (size_t)count *line_count *line_count);
    for (uint32_t i = 0; i < line_count * count; i++) {
        if (isnan(least[i]))
            continue;
        values[rows->len * line_count + i / count] = least[i];
        const char *line = view->line_names->pdata[i / count], *value = axis->values->pdata[i % count];
        g_ptr_array_add(rows, g_str_has_suffix(line, value) ? g_strdup(line)
                                                            : g_strdup_printf("%s, %s", line, value));
    }
    gm_chart_bars(view->out, &(struct gm_bars){(const char *const *)rows->pdata,
                                               (const char *const *)view->line_names->pdata, rows->len,
                                               line_count, values, unit});
}

static void plot_axis(const struct view *view, uint32_t index, bool time)
{
    const struct gm_sweep_axis *axis = &g_array_index(view->sweep->axes, struct gm_sweep_axis, index);
    size_t count = axis->values->len;
    g_autofree double *least = g_new(double, count * view->line_names->len);
    for (size_t i = 0; i < count * view->line_names->len; i++)
        least[i] = NAN;
    for (uint32_t i = 0; i < view->count; i++) {
        double *cell =
            &least[view->lines[i] * count + gm_sweep_value(view->sweep, view->points.start + i, index)];
        *cell = fmin(*cell, time ? view->figures[i].frame_ns : view->figures[i].total_bytes);
    }
    const struct gm_axis y = {time ? "Frame time" : "DRAM traffic a frame", time ? GM_UNIT_NS : GM_UNIT_BYTES,
                              false};
    g_autofree double *numbers = axis_numbers(axis);
    if (numbers)
        plot_numbers(view, axis, numbers, least, y);
    else
        plot_names(view, axis, least, y.unit);
}

static void print_axis(const struct view *view, uint32_t index)
{
    const struct gm_sweep_axis *axis = &g_array_index(view->sweep->axes, struct gm_sweep_axis, index);
    g_autoptr(GString) title = g_string_new("By");
    for (uint32_t i = 0; i < axis->settings->len; i++)
        g_string_append_printf(title, "%s %s", i ? "," : "",
                               ((struct gm_setting *)axis->settings->pdata[i])->path);
    gm_html_section(view->out, title->str,
                    view->sweep->axes->len > 1
                        ? "Traffic, then frame time: each the least over the other varied keys."
                        : "Traffic, then frame time.");
    plot_axis(view, index, false);
    plot_axis(view, index, true);
}

void gm_sweep_sections(FILE *out, const struct gm_sweep *sweep, const char *trace_path,
                       struct gm_sweep_range points, const struct gm_sweep_figures *figures)
{
    uint32_t count = points.end - points.start;
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) line_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree uint32_t *lines = g_new(uint32_t, count);
    struct view view = {out, sweep, points, count, figures, labels, line_names, lines};
    name_points(&view);

    g_autoptr(GArray) front = gm_pareto_front(figures, count);
    if (sweep->trace_count > 1)
        gm_html_section(out, trace_path, NULL);
    print_verdict(&view, front);
    gm_html_section(out, "Traffic against on-chip memory",
                    "On the Pareto front, listed below, no other point has less of both.");
    plot_front(&view, front);
    list_front(&view, front);
    for (uint32_t i = 0; i < sweep->axes->len; i++)
        print_axis(&view, i);
}
