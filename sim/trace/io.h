/* Traces as files: YAML, with captured data in one compressed file beside it. */
#ifndef GM_TRACE_IO_H
#define GM_TRACE_IO_H

#include "sim/trace/trace.h"

struct gm_trace *gm_trace_read(const char *path, GError **error);

/* From text in memory. `path` names it in errors and locates its geometry file. */
struct gm_trace *gm_trace_parse(const char *path, const char *text, size_t size_bytes, GError **error);

/* Writes atomically, leaving out what has its default. Reading the result gives an equal trace. */
bool gm_trace_write(const struct gm_trace *trace, const char *path, GError **error);

/* The JSON Schema of a trace file. The caller releases it. */
struct json_t *gm_trace_schema(void);

#endif
