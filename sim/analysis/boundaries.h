/* Why the passes of a trace stay apart, and what that costs. */
#ifndef GM_ANALYSIS_BOUNDARIES_H
#define GM_ANALYSIS_BOUNDARIES_H

#include "sim/analysis/advice.h"
#include "sim/analysis/study.h"

/* An array of struct gm_boundary, with each pair of names once. `result` is a replay of the study, and
 * `too_large` holds the names of the passes whose merge did not fit on chip. */
GArray *gm_find_boundaries(const struct gm_study *study, const struct gm_result *result,
                           GHashTable *too_large);

#endif
