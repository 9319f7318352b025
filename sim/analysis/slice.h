/* A few commands of one frame, as a trace of their own. */
#ifndef GM_ANALYSIS_SLICE_H
#define GM_ANALYSIS_SLICE_H

#include "sim/analysis/study.h"

/* The chosen commands are the first frame. The second is never to be run: it holds the other users of their
 * surfaces, which decide whether those are compressed, and how well. A slice must not be moved. */
struct gm_slice {
    struct gm_trace trace;
    struct gm_frame frames[2];
    GBytes *stamps; /* of the chosen commands */
};

/* Also chooses the commands that make the depth and stencil values which a chosen one tests against. */
void gm_choose_depth_sources(const struct gm_study *study, bool *chosen);

/* Returns false, with nothing to clear, if no command of frame `index` is chosen. */
bool gm_slice_init(struct gm_slice *slice, const struct gm_study *study, const bool *chosen, uint32_t index);
void gm_slice_clear(struct gm_slice *slice);

#endif
