/* The reports of many trials: a sample of scenes, and the fit of a better formula. */
#include "sim/report/delta.h"

#include "sim/report/chart.h"
#include "sim/report/html.h"
#include "sim/report/json.h"

#include <math.h>

static const char *const side_names[] = {"IMR", "TBR"};
static const char *const estimate_keys[] = {"delta_formula", "fitted_formula"};
static const char *const estimate_names[] = {"Δ formula", "fitted formula"};

static struct gm_table *new_spread_table(void)
{
    struct gm_table *table = gm_table_new();
    gm_table_column(table, "bytes of", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "mean", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "median", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "95th percentile", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "worst", NULL, GM_UNIT_TEXT);
    return table;
}

/* Errors under the formula's assumptions are far below the tenth of a percent that a share is shown to. */
static void add_spread(struct gm_table *table, const char *name, struct gm_spread spread)
{
    double errors[] = {spread.mean, spread.median, spread.percentile_95, spread.worst};
    gm_table_text(table, name);
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        g_autofree char *text = g_strdup_printf("%.*f%%", errors[i] < 0.01 ? 3 : 1, 100 * errors[i]);
        gm_table_text(table, text);
    }
}

static json_t *spreads_json(const struct gm_spread *spreads)
{
    json_t *object = json_object();
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++)
        json_object_set_new(object, gm_model_name(side),
                            json_pack("{so so so so}", "mean", gm_json_number(spreads[side].mean), "median",
                                      gm_json_number(spreads[side].median), "percentile_95",
                                      gm_json_number(spreads[side].percentile_95), "worst",
                                      gm_json_number(spreads[side].worst)));
    return object;
}

/* `bytes` holds, for each side, what was simulated at each point and then what was estimated. */
static void chart_scatter(FILE *out, const char *estimate, const double *bytes, size_t count)
{
    double ends[2] = {INFINITY, 0};
    for (size_t i = 0; i < 4 * count; i++) {
        ends[0] = bytes[i] > 0 ? fmin(ends[0], bytes[i]) : ends[0];
        ends[1] = fmax(ends[1], bytes[i]);
    }
    struct gm_series series[] = {
        {"IMR", bytes, bytes + count, NULL, count, GM_STROKE_POINTS},
        {"TBR", bytes + 2 * count, bytes + 3 * count, NULL, count, GM_STROKE_POINTS},
        {"No error", ends, ends, NULL, 2, GM_STROKE_DASHED},
    };
    gm_chart_plot(out, &(struct gm_plot){{"Simulated", GM_UNIT_BYTES, true},
                                         {estimate, GM_UNIT_BYTES, true},
                                         series,
                                         G_N_ELEMENTS(series)});
}

/* ---- Samples ---- */

static struct gm_range sampled_range(const struct gm_subject *scene, const struct gm_sample *sample,
                                     enum gm_variable variable)
{
    if (!isnan(scene->variables[variable]))
        return sample->ranges[variable];
    struct gm_range measured = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < sample->count; i++)
        measured = (struct gm_range){fmin(measured.min, sample->trials[i].variables[variable]),
                                     fmax(measured.max, sample->trials[i].variables[variable])};
    return measured;
}

static struct gm_table *ranges_table(const struct gm_subject *scene, const struct gm_sample *sample)
{
    struct gm_table *table = gm_table_new();
    gm_table_column(table, "symbol", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "from", NULL, GM_UNIT_REAL);
    gm_table_column(table, "to", NULL, GM_UNIT_REAL);
    for (enum gm_variable variable = GM_P; variable <= GM_O; variable++) {
        struct gm_range range = sampled_range(scene, sample, variable);
        gm_table_text(table,
                      isnan(scene->variables[variable]) ? "H, as measured" : gm_variables[variable].symbol);
        gm_table_quantity(table, range.min, gm_variable_unit(variable));
        gm_table_quantity(table, range.max, gm_variable_unit(variable));
    }
    return table;
}

static void chart_sample(FILE *out, const struct gm_sample *sample)
{
    size_t count = sample->count;
    g_autofree double *bytes = g_new(double, 4 * count);
    for (size_t side = GM_IMR; side <= GM_TBR; side++) {
        for (size_t i = 0; i < count; i++) {
            bytes[2 * side * count + i] = sample->trials[i].counted_bytes[side];
            bytes[(2 * side + 1) * count + i] =
                gm_total_bytes(&sample->trials[i].formula, (enum gm_side)side);
        }
    }
    gm_html_section(out, "Every point", NULL);
    chart_scatter(out, estimate_names[GM_BY_DELTA], bytes, count);
}

void gm_sample_print(FILE *out, const struct gm_subject *scene, const struct gm_sample *sample, bool html)
{
    struct gm_delta_out parts = {out, html};
    g_autofree char *subject = g_strdup_printf("%u generated scenes", sample->count);
    g_autofree char *verdict = g_strdup_printf(
        "The formula picks the true winner in %u of %u scenes (%s), and in %u once the bytes that it "
        "leaves out are counted.",
        sample->right_count, sample->count, GM_SHARE(gm_share(sample->right_count, sample->count)),
        sample->right_total_count);
    gm_delta_begin(parts, subject, scene->config.name, verdict);
    struct gm_table *table = new_spread_table();
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++)
        add_spread(table, side_names[side], sample->spreads[side]);
    gm_delta_section(parts, "Error of the formula", "Against the simulated geometry, depth and colour bytes.",
                     table);
    gm_delta_section(parts, "Ranges", "Sobol points; G, R and S on a logarithmic scale.",
                     ranges_table(scene, sample));
    if (html) {
        chart_sample(out, sample);
        gm_html_end(out);
    }
}

json_t *gm_sample_json(const struct gm_subject *scene, const struct gm_sample *sample)
{
    json_t *ranges = json_object();
    for (enum gm_variable variable = GM_P; variable <= GM_O; variable++) {
        struct gm_range range = sampled_range(scene, sample, variable);
        json_object_set_new(ranges, gm_variables[variable].key,
                            json_pack("[oo]", gm_json_number(range.min), gm_json_number(range.max)));
    }
    g_autoptr(GmTable) points = gm_trials_table(sample->trials, sample->count);
    return json_pack("{so si so sb so si si so}", "config", gm_json_text(scene->config.name), "count",
                     (int)sample->count, "ranges", ranges, "hit_rate_measured",
                     sample->trials->hit_rate_measured, "error", spreads_json(sample->spreads),
                     "right_verdicts", (int)sample->right_count, "right_total_verdicts",
                     (int)sample->right_total_count, "points", gm_table_json(points));
}

/* ---- Fits ---- */

static struct gm_table *coefficients_table(const struct gm_fit *fit)
{
    struct gm_table *table = gm_table_new();
    gm_table_column(table, "model", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "coefficient", NULL, GM_UNIT_REAL);
    gm_table_column(table, "term", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "bytes of", NULL, GM_UNIT_TEXT);
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++) {
        for (size_t term = 0; term < GM_FIT_TERMS; term++) {
            gm_table_text(table, side_names[side]);
            gm_table_number(table, round(1000 * fit->coefficients[side][term]) / 1000 + 0);
            gm_table_text(table, gm_fit_terms[side][term].symbol);
            gm_table_text(table, gm_fit_terms[side][term].meaning);
        }
    }
    return table;
}

static struct gm_table *new_points_table(void)
{
    static const char *const columns[][2] = {
        {"simulated.imr_bytes", "IMR simulated"}, {"delta_formula.imr_bytes", "by Δ"},
        {"fitted_formula.imr_bytes", "by fit"},   {"simulated.tbr_bytes", "TBR simulated"},
        {"delta_formula.tbr_bytes", "by Δ"},      {"fitted_formula.tbr_bytes", "by fit"}};
    struct gm_table *table = gm_table_new();
    gm_table_column(table, "trace", NULL, GM_UNIT_TEXT);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gm_table_column(table, columns[i][0], columns[i][1], GM_UNIT_BYTES);
    return table;
}

static struct gm_table *add_points(struct gm_table *table, const struct gm_fit_score *score)
{
    for (const struct gm_fit_point *point = score->points; point < score->points + score->count; point++) {
        gm_table_text(table, point->name);
        for (enum gm_side side = GM_IMR; side <= GM_TBR; side++) {
            gm_table_number(table, point->simulated_bytes[side]);
            gm_table_number(table, round(point->estimated_bytes[GM_BY_DELTA][side]));
            gm_table_number(table, round(point->estimated_bytes[GM_BY_FIT][side]));
        }
    }
    return table;
}

struct gm_table *gm_fit_table(const struct gm_fit *fit)
{
    return add_points(add_points(new_points_table(), &fit->generated), &fit->traces);
}

static void print_score(struct gm_delta_out out, const char *title, const struct gm_fit_score *score)
{
    struct gm_table *table = new_spread_table();
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++) {
        for (enum gm_estimate by = GM_BY_DELTA; by < GM_ESTIMATE_COUNT; by++) {
            g_autofree char *name = g_strdup_printf("%s, %s", side_names[side], estimate_names[by]);
            add_spread(table, name, score->spreads[by][side]);
        }
    }
    g_autofree char *note =
        g_strdup_printf("The Δ formula picks the true winner in %u of %u, and the fitted one in %u.",
                        score->right_counts[GM_BY_DELTA], score->count, score->right_counts[GM_BY_FIT]);
    gm_delta_section(out, title, note, table);
}

static void chart_fit(FILE *out, const struct gm_fit *fit)
{
    size_t count = fit->generated.count + fit->traces.count;
    const struct gm_fit_point *points = fit->points + fit->fitted_count;
    g_autofree double *bytes = g_new(double, 4 * count);
    gm_html_section(out, "Every point that was held out", NULL);
    for (enum gm_estimate by = GM_BY_DELTA; by < GM_ESTIMATE_COUNT; by++) {
        for (size_t side = GM_IMR; side <= GM_TBR; side++) {
            for (size_t i = 0; i < count; i++) {
                bytes[2 * side * count + i] = points[i].simulated_bytes[side];
                bytes[(2 * side + 1) * count + i] = points[i].estimated_bytes[by][side];
            }
        }
        (by == GM_BY_DELTA ? gm_html_begin_cards : gm_html_card)(out, estimate_names[by]);
        chart_scatter(out, "Estimated", bytes, count);
    }
    gm_html_end_cards(out);
}

void gm_fit_print(FILE *out, const struct gm_config *config, const struct gm_fit *fit, bool html)
{
    struct gm_delta_out parts = {out, html};
    const struct gm_spread(*spreads)[GM_FORMULA_SIDES] = fit->generated.spreads;
    g_autofree char *subject = g_strdup_printf("%u generated frames", fit->fitted_count);
    g_autofree char *verdict = g_strdup_printf(
        "On %u further frames, a per-pass formula fitted to those is off by %s for IMR and %s for TBR on "
        "average, "
        "where the Δ formula is off by %s and %s.",
        fit->generated.count, GM_SHARE(spreads[GM_BY_FIT][GM_IMR].mean),
        GM_SHARE(spreads[GM_BY_FIT][GM_TBR].mean), GM_SHARE(spreads[GM_BY_DELTA][GM_IMR].mean),
        GM_SHARE(spreads[GM_BY_DELTA][GM_TBR].mean));
    gm_delta_begin(parts, subject, config->name, verdict);
    gm_delta_section(
        parts, "The fitted formula",
        "For each pass, add up coefficient times term. Divide the bytes of a compressed target by its ratio.",
        coefficients_table(fit));
    print_score(parts, "Error on generated frames that were held out", &fit->generated);
    if (fit->traces.count) {
        print_score(parts, "Error on the traces", &fit->traces);
        gm_delta_section(parts, "The traces", NULL, add_points(new_points_table(), &fit->traces));
    }
    if (html) {
        chart_fit(out, fit);
        gm_html_end(out);
    }
}

static json_t *score_json(const struct gm_fit_score *score)
{
    if (!score->count)
        return NULL;
    g_autoptr(GmTable) points = add_points(new_points_table(), score);
    json_t *object = json_object();
    for (enum gm_estimate by = GM_BY_DELTA; by < GM_ESTIMATE_COUNT; by++)
        json_object_set_new(object, estimate_keys[by],
                            json_pack("{so si}", "error", spreads_json(score->spreads[by]), "right_verdicts",
                                      (int)score->right_counts[by]));
    json_object_set_new(object, "points", gm_table_json(points));
    return object;
}

json_t *gm_fit_json(const struct gm_config *config, const struct gm_fit *fit)
{
    json_t *coefficients = json_object();
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++) {
        for (size_t term = 0; term < GM_FIT_TERMS; term++) {
            g_autofree char *path =
                g_strconcat(gm_model_name(side), ".", gm_fit_terms[side][term].symbol, NULL);
            gm_json_set_path(coefficients, path, gm_json_number(fit->coefficients[side][term]));
        }
    }
    return json_pack("{so si so so so*}", "config", gm_json_text(config->name), "fitted_count",
                     (int)fit->fitted_count, "coefficients", coefficients, "generated",
                     score_json(&fit->generated), "traces", score_json(&fit->traces));
}
