/* What must hold of the time of any frame, on seeded random frames and devices. */
#include "tests/support/support.h"

static struct gm_trace *random_trace(GRand *random)
{
    g_autoptr(GString) passes = g_string_new(NULL);
    for (int pass = g_rand_int_range(random, 1, 4); pass-- > 0;) {
        g_string_append_printf(passes,
                               "      - {pass: p%d, color: [{resource: c%d, load: %s}], depth: {resource: z, "
                               "load: clear}, draws: [",
                               pass, pass % 2, g_rand_boolean(random) ? "load" : "clear");
        for (int draw = g_rand_int_range(random, 1, 4); draw-- > 0;) {
            int triangles = 1 << g_rand_int_range(random, 2, 15),
                cycles = 4 << g_rand_int_range(random, 0, 6), flags = g_rand_int_range(random, 0, 4);
            g_string_append_printf(
                passes, "{triangles: %d, seed: %d, blend: %s, shader_cycles: %d, textures: [%s]}, ",
                triangles, draw, flags & 1 ? "true" : "false", cycles,
                flags & 2  ? "bricks"
                : pass % 2 ? "c0"
                           : "c1");
        }
        g_string_append(passes, "]}\n");
    }
    return parse_trace("gpumem_trace: 1\nresources:\n"
                       "  c0: {format: rgba8, size: [640, 360]}\n  c1: {format: rgba16f, size: [640, 360]}\n "
                       " z: {format: d32f, size: [640, 360]}\n"
                       "  bricks: {format: rgba8, size: [512, 512], mips: 10}\n"
                       "frames:\n  - commands:\n%s      - {present: c0}\n",
                       passes->str);
}

static const double *stats_of(const struct gm_trace *trace, const char *device, const char *change)
{
    g_autofree char *description =
        g_strdup_printf("%s caches.l2.size=256KiB gpu.pass_switch_ns=500 %s", device, change);
    return simulate(trace, description)->stats;
}

static void check_bounds(const double *stats, const struct gm_config *config)
{
    double stall_ns = 0, cycle_ns = 1e3 / config->gpu.clock_mhz;
    for (int cause = 0; cause < GM_STALL_COUNT; cause++)
        stall_ns += stats[GM_STAT_STALL_DRAM + cause];
    cr_assert_eq(stall_ns, stats[GM_STAT_STALL_NS]);
    cr_assert_geq(stats[GM_STAT_FRAME_NS],
                  stats[GM_STAT_TOTAL_BYTES] / gm_dram_peak_bytes_per_ns(&config->dram));
    cr_assert_geq(stats[GM_STAT_FRAME_NS],
                  stats[GM_STAT_TRIANGLES] / config->gpu.primitives_per_cycle * cycle_ns);
    cr_assert_geq(stats[GM_STAT_FRAME_NS] - stall_ns,
                  stats[GM_STAT_PIXELS_SHADED] / config->gpu.pixels_per_cycle * cycle_ns - 10);
}

static void check_device(const char *device, uint32_t seed)
{
    GRand *random = g_rand_new_with_seed(seed);
    const struct gm_config config = make_config(device);
    for (int round = 0; round < 3; round++) {
        const struct gm_trace *trace = random_trace(random);
        const double *stats = stats_of(trace, device, ""), frame_ns = stats[GM_STAT_FRAME_NS];
        check_bounds(stats, &config);
        cr_assert_geq(stats_of(trace, device, "dram.latency_ns=300")[GM_STAT_FRAME_NS], 0.99 * frame_ns);
        cr_assert_gt(stats_of(trace, device, "dram.latency_ns=5000")[GM_STAT_FRAME_NS], frame_ns);
        cr_assert_geq(stats_of(trace, device, "dram.channels=3")[GM_STAT_FRAME_NS], 0.99 * frame_ns);
        assert_near(stats_of(trace, device, "pipeline.packet_size=8KiB")[GM_STAT_FRAME_NS], frame_ns, 0.02);
    }
    g_rand_free(random);
}

Test(time_bounds, hold_for_imr)
{
    check_device("mobile model=imr", 1);
    check_device("desktop model=imr", 2);
}

Test(time_bounds, hold_for_tbr)
{
    check_device("mobile model=tbr", 3);
    check_device("adreno-650", 4);
}

Test(time_bounds, hold_for_dcr)
{
    check_device("mobile model=dcr dcr.strategy=batch", 5);
    check_device("mobile model=dcr dcr.strategy=replay", 6);
}

Test(time_bounds, a_target_switch_costs_a_store_and_a_load_on_a_tiler)
{
    const char *devices[] = {"mali-g78", "adreno-650"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        const double *merged = simulate(read_trace("traces/switch-merged.yaml"), devices[i])->stats;
        const double *split = simulate(read_trace("traces/switch-split.yaml"), devices[i])->stats;
        double cost_ns = split[GM_STAT_FRAME_NS] - merged[GM_STAT_FRAME_NS];
        cr_assert(cost_ns > 0.05e6 && cost_ns < 0.3e6, "%s: %.0f ns", devices[i], cost_ns);
    }
}
