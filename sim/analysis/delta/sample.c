#include "sim/analysis/delta/sample.h"

#include <gsl/gsl_qrng.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

const struct gm_range gm_default_ranges[] = {
    [GM_P] = {1, 25},   [GM_G] = {1e5, 1e8}, [GM_R] = {640 * 360, 3840 * 2160},
    [GM_H] = {0, 0.95}, [GM_S] = {1, 4},     [GM_O] = {1, 4},
};

struct gm_spread gm_spread_of(double *errors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        errors[i] = fabs(errors[i]);
    gsl_sort(errors, 1, count);
    return (struct gm_spread){gsl_stats_mean(errors, 1, count),
                              gsl_stats_median_from_sorted_data(errors, 1, count),
                              gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.95), errors[count - 1]};
}

double gm_logarithmic_point(struct gm_range range, double share)
{
    return round(range.min * pow(range.max / range.min, share));
}

double gm_whole_point(struct gm_range range, double share)
{
    return fmin(floor(range.min + (range.max - range.min + 1) * share), range.max);
}

static double point(enum gm_variable variable, struct gm_range range, double share)
{
    switch (variable) {
    case GM_P:
        return gm_whole_point(range, share);
    case GM_S:
        return exp2(gm_whole_point((struct gm_range){ceil(log2(range.min)), floor(log2(range.max))}, share));
    case GM_G:
    case GM_R:
        return gm_logarithmic_point(range, share);
    default:
        return range.min + (range.max - range.min) * share;
    }
}

static void summarize(struct gm_sample *sample)
{
    g_autofree double *errors = g_new(double, sample->count);
    for (enum gm_side side = GM_IMR; side <= GM_TBR; side++) {
        for (uint32_t i = 0; i < sample->count; i++)
            errors[i] = gm_formula_error(&sample->trials[i], side);
        sample->spreads[side] = gm_spread_of(errors, sample->count);
    }
    for (const struct gm_trial *trial = sample->trials; trial < sample->trials + sample->count; trial++) {
        sample->right_count += gm_same_verdict(trial->formula_delta, trial->simulated_delta);
        sample->right_total_count += gm_same_verdict(trial->formula_delta, trial->total_delta);
    }
}

bool gm_run_sample(const struct gm_subject *scene, struct gm_sample *sample,
                   void (*progress)(double share_done), GError **error)
{
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, GM_SAMPLED_VARIABLES);
    sample->trials = g_new0(struct gm_trial, sample->count);
    bool tried = true;
    for (uint32_t i = 0; tried && i < sample->count; i++) {
        double shares[GM_SAMPLED_VARIABLES];
        struct gm_subject subject = *scene;
        gsl_qrng_get(sobol, shares);
        for (enum gm_variable variable = GM_P; variable <= GM_O; variable++)
            if (!isnan(scene->variables[variable]))
                gm_subject_set(&subject, variable,
                               point(variable, sample->ranges[variable], shares[variable]));
        tried = gm_try(&subject, 1, GM_FORMULA_SIDES, &sample->trials[i], error);
        progress((i + 1.0) / sample->count);
    }
    gsl_qrng_free(sobol);
    if (tried)
        summarize(sample);
    return tried;
}
