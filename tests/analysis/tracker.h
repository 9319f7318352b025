/* Runs a small trace pixel by pixel on symbolic values, as a tiler would, to see which write reaches which
 * read. It shares no code with the analysis that it checks. */
#ifndef GM_TESTS_TRACKER_H
#define GM_TESTS_TRACKER_H

#include "sim/trace/trace.h"

/* A value that depends on undefined contents. */
#define UNDEFINED UINT64_C(0)

/* Every value that is presented, read back or kept in two loops of the trace: an array of uint64_t, each a
 * hash of all the writes that went into it. A draw is known by its seed, and a dispatch by its name. */
GArray *track_outputs(const struct gm_trace *trace);

/* A seeded trace of tiny targets, as YAML. With `tested`, draws have depth and stencil tests. */
char *random_trace_text(uint32_t seed, bool tested);

#endif
