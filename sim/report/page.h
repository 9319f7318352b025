/* The page of run and compare, and its larger pictures. */
#ifndef GM_REPORT_PAGE_H
#define GM_REPORT_PAGE_H

#include "sim/report/observe.h"
#include "sim/report/runs.h"

/* Replays each run once more, with `options`, to see what a result does not keep. */
bool gm_runs_page(const struct gm_runs *runs, const struct gm_replay_options *options, FILE *out,
                  GError **error);

/* Traffic from pass to cause to resource. A full bar is `scale_bytes`. */
void gm_page_tree(FILE *out, const struct gm_runs *one_run, double scale_bytes);

/* The first frame's commands against the resources that it writes, with actions and lifetimes. */
void gm_page_grid(FILE *out, const struct gm_runs *runs);

/* For each run, its commands over time and the stalls under them. */
void gm_page_stalls(FILE *out, const struct gm_runs *runs, struct gm_observation *const *observations);

#endif
