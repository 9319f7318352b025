/* The same frame at another screen size. */
#ifndef GM_TRACE_RESOLUTION_H
#define GM_TRACE_RESOLUTION_H

#include "sim/trace/trace.h"

/* Scales the targets whose size follows the screen's, and all that is measured in their pixels. The screen is
 * what the trace presents, or else the target of its last pass. */
bool gm_trace_set_resolution(struct gm_trace *trace, uint32_t width_px, uint32_t height_px, GError **error);

#endif
