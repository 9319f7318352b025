/* What a trace does with each resource that bears on its compression. */
#ifndef GM_COMPRESSION_SURVEY_H
#define GM_COMPRESSION_SURVEY_H

#include "models/compression/scheme.h"

struct gm_survey {
    bool rendered;                    /* the GPU produces its contents */
    uint32_t breakers;                /* GM_BREAKS bits */
    uint32_t roles[GM_BREAKER_COUNT]; /* a bit for each enum gm_role in which the breaker is met */
};

/* An entry for each resource. The caller frees it. */
struct gm_survey *gm_survey_trace(const struct gm_trace *trace);

#endif
