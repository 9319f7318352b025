#include "sim/analysis/delta/formula.h"

const struct gm_variable_info gm_variables[] = {
    [GM_P] = {"P", "passes", "Passes"},
    [GM_G] = {"G", "geometry_bytes", "Post-transform geometry of a pass"},
    [GM_R] = {"R", "pixels", "Pixels"},
    [GM_H] = {"H", "hit_rate", "Hit rate of depth and colour"},
    [GM_S] = {"S", "samples", "Samples per pixel"},
    [GM_O] = {"O", "overdraw", "Overdraw"},
    [GM_BD] = {"Bd", "depth_bytes", "Bytes of depth per sample"},
    [GM_BC] = {"Bc", "color_bytes", "Bytes of colour per sample"},
};

const char *const gm_term_names[] = {"geometry", "depth", "color", "other"};

struct gm_bill gm_formula(const double variables[GM_VARIABLE_COUNT])
{
    const double *v = variables;
    double missed_samples = v[GM_P] * v[GM_R] * v[GM_S] * v[GM_O] * (1 - v[GM_H]);
    struct gm_bill bill = {0};
    bill.term_bytes[GM_IMR][GM_TERM_DEPTH] = missed_samples * 2 * v[GM_BD];
    bill.term_bytes[GM_IMR][GM_TERM_COLOR] = missed_samples * v[GM_BC];
    bill.term_bytes[GM_TBR][GM_TERM_GEOMETRY] = 2 * v[GM_P] * v[GM_G];
    bill.term_bytes[GM_TBR][GM_TERM_COLOR] = v[GM_R] * v[GM_BC] * (1 + 2 * v[GM_S] * (v[GM_P] - 1));
    return bill;
}

double gm_modelled_bytes(const struct gm_bill *bill, enum gm_side side)
{
    const double *bytes = bill->term_bytes[side];
    return bytes[GM_TERM_GEOMETRY] + bytes[GM_TERM_DEPTH] + bytes[GM_TERM_COLOR];
}

double gm_total_bytes(const struct gm_bill *bill, enum gm_side side)
{
    return gm_modelled_bytes(bill, side) + bill->term_bytes[side][GM_TERM_OTHER];
}

const char *gm_winner_name(double delta)
{
    return delta < 0 ? "tbr" : delta > 0 ? "imr" : "tie";
}
