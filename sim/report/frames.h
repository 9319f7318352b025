/* What varies from frame to frame: each frame's figures, and the readback rings. All need timing. */
#ifndef GM_REPORT_FRAMES_H
#define GM_REPORT_FRAMES_H

#include "sim/report/result.h"

/* A row for each measured frame, with every statistic that a frame has and, for each ring, the frames whose
 * requests it produced, completed and used. `brief` keeps the few columns that fit a terminal. */
struct gm_table *gm_frames_table(const struct gm_result *result, bool brief);
json_t *gm_frames_json(const struct gm_result *result);

struct gm_ring_figure {
    const char *path, *meaning; /* NULL past the last */
    enum gm_unit unit;
    double value;
};

struct gm_ring_figure gm_ring_figure(const struct gm_ring_report *report, uint32_t index);

/* A column for each ring; no rows if the trace has none. */
struct gm_table *gm_rings_table(const struct gm_result *result);
json_t *gm_rings_json(const struct gm_result *result);

#endif
