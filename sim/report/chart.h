/* Charts for a page, as inline SVG. Series take their colours by index, and a legend names them. */
#ifndef GM_REPORT_CHART_H
#define GM_REPORT_CHART_H

#include "sim/report/text.h"

#include <stdint.h>

/* Horizontal bars, each a stack of the series. Negative values extend to the left. */
struct gm_bars {
    const char *const *rows, *const *series;
    size_t row_count, series_count;
    const double *values; /* [row][series] */
    enum gm_unit unit;
};

void gm_chart_bars(FILE *out, const struct gm_bars *bars);

/* A total stands on zero; any other step starts where the one before it ended. */
struct gm_waterfall_step {
    const char *name;
    double value;
    bool total;
};

void gm_chart_waterfall(FILE *out, const struct gm_waterfall_step *steps, size_t count, enum gm_unit unit);

struct gm_axis {
    const char *title;
    enum gm_unit unit;
    bool logarithmic;
};

enum gm_stroke { GM_STROKE_LINE, GM_STROKE_DASHED, GM_STROKE_STEPS, GM_STROKE_POINTS };

struct gm_series {
    const char *name;
    const double *x, *y;       /* a NAN breaks the line */
    const char *const *labels; /* shown on hovering over each point; may be NULL */
    size_t count;
    enum gm_stroke stroke;
};

/* Lines, or a scatter. */
struct gm_plot {
    struct gm_axis x, y;
    const struct gm_series *series;
    size_t series_count;
};

void gm_chart_plot(FILE *out, const struct gm_plot *plot);

/* A grid of samples, each coloured by its class, with the plot's series drawn over it. */
struct gm_map {
    struct gm_plot plot;
    const double *x, *y; /* where the samples lie, ascending */
    size_t x_count, y_count;
    const uint32_t *classes;   /* [y][x] */
    const double *strengths;   /* [y][x], from 0 (pale) to 1; may be NULL */
    const char *const *labels; /* [y][x], shown on hovering; may be NULL */
    const char *const *class_names;
    size_t class_count;
};

void gm_chart_map(FILE *out, const struct gm_map *map);

#endif
