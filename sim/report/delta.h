/* The reports of `gpumem delta`. */
#ifndef GM_REPORT_DELTA_H
#define GM_REPORT_DELTA_H

#include "sim/analysis/delta/crossover.h"
#include "sim/analysis/delta/fit.h"
#include "sim/analysis/delta/gap.h"
#include "sim/report/table.h"

/* The last three may be NULL. */
struct gm_delta_report {
    const struct gm_subject *subject;
    const struct gm_trial *trial;
    const struct gm_gap *gap;
    const struct gm_crossover *crossover;
    const struct gm_winner_map *map;
};

/* As a table for people, or as a page. */
void gm_delta_print(FILE *out, const struct gm_delta_report *report, bool html);
json_t *gm_delta_json(const struct gm_delta_report *report);

/* A row for each trial. */
struct gm_table *gm_trials_table(const struct gm_trial *trials, size_t count);
struct gm_table *gm_delta_row(const struct gm_delta_report *report);

void gm_sample_print(FILE *out, const struct gm_subject *scene, const struct gm_sample *sample, bool html);
json_t *gm_sample_json(const struct gm_subject *scene, const struct gm_sample *sample);

void gm_fit_print(FILE *out, const struct gm_config *config, const struct gm_fit *fit, bool html);
json_t *gm_fit_json(const struct gm_config *config, const struct gm_fit *fit);

/* A row for each point that was held out. */
struct gm_table *gm_fit_table(const struct gm_fit *fit);

/* ---- Shared among those reports ---- */

/* A report's parts, as text or as HTML. */
struct gm_delta_out {
    FILE *file;
    bool html;
};

void gm_delta_begin(struct gm_delta_out out, const char *subject, const char *config, const char *verdict);
void gm_delta_section(struct gm_delta_out out, const char *title, const char *note, struct gm_table *table);

enum gm_unit gm_variable_unit(enum gm_variable variable);
void gm_delta_chart_map(FILE *out, const struct gm_winner_map *map);
void gm_delta_chart_gap(FILE *out, const struct gm_trial *trial, const struct gm_gap *gap);

#endif
