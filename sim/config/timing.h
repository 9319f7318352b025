/* The keys of the timeline. They are declared here, above the engine, so that a config can hold them. */
#ifndef GM_CONFIG_TIMING_H
#define GM_CONFIG_TIMING_H

#include "sim/base/key.h"

#include <stdbool.h>

/* Section "gpu": rates, queues and pass switches. */
struct gm_gpu_config {
    double clock_mhz;
};

/* Section "cpu". */
struct gm_cpu_config {
    uint32_t frames_in_flight;
};

extern const struct gm_key gm_gpu_keys[], gm_cpu_keys[];

#endif
