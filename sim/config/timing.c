#include "sim/config/timing.h"

#define KEY(section, key, kind, field, value, units, low, high, text)                                    \
    {                                                                                                    \
        .name = key, .type = GM_KEY_##kind, .offset = offsetof(struct section, field), .initial = value, \
        .unit = units, .min = low, .max = high, .meaning = text                                          \
    }
#define GPU(...) KEY(gm_gpu_config, __VA_ARGS__)
#define CPU(...) KEY(gm_cpu_config, __VA_ARGS__)

const struct gm_key gm_gpu_keys[] = {
    GPU("clock_mhz", REAL, clock_mhz, "850", "MHz", 1, 1e6,
        "Clock of the shader cores and fixed-function units"),
    GPU("shader_lanes", REAL, shader_lanes, "640", "", 1, 1e9,
        "Shader invocations that advance in one cycle, shared by vertex, fragment and compute work"),
    GPU("pixels_per_cycle", REAL, pixels_per_cycle, "32", "", 0.01, 1e9,
        "Rate of the depth and colour units"),
    GPU("texels_per_cycle", REAL, texels_per_cycle, "64", "", 0.01, 1e9, "Rate of filtered texture samples"),
    GPU("primitives_per_cycle", REAL, primitives_per_cycle, "1", "", 0.001, 1e9,
        "Rate of primitive set-up and binning"),
    GPU("shader_cycles", REAL, shader_cycles, "32", "cycles", 0, 1e6,
        "Cost of a fragment or compute invocation that gives none of its own"),
    GPU("vertex_cycles", REAL, vertex_cycles, "64", "cycles", 0, 1e6,
        "Cost of a vertex invocation that gives none of its own"),
    GPU("tile_cycles", REAL, tile_cycles, "1", "cycles", 0, 1e6,
        "Time that the whole GPU spends on beginning one tile or region"),
    GPU("outstanding_reads", BYTES, outstanding_read_bytes, "64KiB", "B", 1024, 1 << 26,
        "DRAM reads that each queue may have asked for and not yet used"),
    GPU("write_buffer", BYTES, write_buffer_bytes, "32KiB", "B", 0, 1 << 26,
        "Writes of each queue that may wait for DRAM while its work goes on"),
    GPU("lookahead_cycles", COUNT, lookahead_cycles, "2048", "cycles", 16, 1e6,
        "How far reads run ahead of the work that needs them: the work in flight"),
    GPU("primitive_queue", COUNT, primitive_queue, "8192", "primitives", 1, 1e9,
        "How far geometry that is not binned to memory runs ahead of its fragments"),
    GPU("pass_switch_ns", REAL, pass_switch_ns, "5000", "ns", 0, 1e8,
        "Fixed cost of beginning a render pass"),
    GPU("barrier_ns", REAL, barrier_ns, "2000", "ns", 0, 1e8,
        "Cost of a barrier between dependent commands, after earlier writes have drained"),
    {.name = "overlap_binning",
     .type = GM_KEY_BOOL,
     .offset = offsetof(struct gm_gpu_config, overlap_binning),
     .initial = "true",
     .unit = "",
     .max = 1,
     .meaning = "A pass may be binned while the pass before it is shaded",
     .models = GM_FOR_TBR},
    {0},
};

const struct gm_key gm_cpu_keys[] = {
    CPU("frames_in_flight", COUNT, frames_in_flight, "2", "frames", 1, 16,
        "Frames that may be begun and not finished; with 1, CPU and GPU take turns"),
    CPU("frame_ns", REAL, frame_ns, "0", "ns", 0, 1e10,
        "Time to record a frame that gives none of its own, without its draws"),
    CPU("draw_ns", REAL, draw_ns, "0", "ns", 0, 1e7, "Time to record each draw of such a frame"),
    CPU("wake_ns", REAL, wake_ns, "100000", "ns", 0, 1e9,
        "From the end of a synchronous readback until the waiting CPU runs again"),
    {0},
};
