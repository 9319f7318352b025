/* The keys of the timeline. They are declared here, above the engine, so that a config can hold them. */
#ifndef GM_CONFIG_TIMING_H
#define GM_CONFIG_TIMING_H

#include "sim/base/key.h"

#include <stdbool.h>

/* Section "gpu": rates, queues and pass switches. */
struct gm_gpu_config {
    double clock_mhz;
    double shader_lanes, pixels_per_cycle, texels_per_cycle, primitives_per_cycle;
    double shader_cycles, vertex_cycles, tile_cycles;
    uint64_t outstanding_read_bytes, write_buffer_bytes;
    uint32_t lookahead_cycles, primitive_queue;
    double pass_switch_ns, barrier_ns;
    bool overlap_binning;
};

/* Section "cpu". */
struct gm_cpu_config {
    uint32_t frames_in_flight;
    double frame_ns, draw_ns, wake_ns;
};

extern const struct gm_key gm_gpu_keys[], gm_cpu_keys[];

#endif
