/* The same frame at another screen size. */
#ifndef GM_TRACE_RESOLUTION_H
#define GM_TRACE_RESOLUTION_H

#include "sim/trace/trace.h"

/* Scales the targets whose size follows the screen's, and all that is measured in their pixels. The screen is
 * what the trace presents, or else the target of its last pass. */
bool gm_trace_set_resolution(struct gm_trace *trace, uint32_t width_px, uint32_t height_px, GError **error);

/* Multiplies the sides of each resource that is `chosen`, which must be an image. Checks no limit. */
void gm_trace_scale_images(struct gm_trace *trace, const bool *chosen, double x, double y);
uint32_t gm_scaled_extent_px(uint32_t extent_px, double factor);

#endif
