#include "tests/support/support.h"

#include <omp.h>

/* A shadow map, a scene that samples it, and a post pass that blends with the frame before. */
static struct gm_trace *scene(int repeat)
{
    return parse_trace("gpumem_trace: 1\n"
                       "resources:\n"
                       "  shadow: {format: d16, size: [512, 512]}\n"
                       "  scene: {format: rgba16f, size: [640, 360]}\n"
                       "  depth: {format: d32f, size: [640, 360]}\n"
                       "  screen: {format: rgba8, size: [640, 360]}\n"
                       "  albedo: {format: rgba8, size: [512, 512], mips: 10}\n"
                       "  sums: {bytes: 64KiB}\n"
                       "frames:\n"
                       "  - repeat: %d\n"
                       "    commands:\n"
                       "      - {pass: shadow, depth: {resource: shadow, load: clear}, draws: [{triangles: "
                       "3000, overdraw: 2}]}\n"
                       "      - pass: scene\n"
                       "        color: [{resource: scene, load: clear}]\n"
                       "        depth: {resource: depth, load: clear, store: dont_care}\n"
                       "        draws: [{triangles: 5000, overdraw: 2, textures: [albedo, shadow]}]\n"
                       "      - {dispatch: histogram, reads: [scene], writes: [sums]}\n"
                       "      - {pass: post, color: [{resource: screen}], draws: [{fullscreen: true, blend: "
                       "true, textures: [scene]}]}\n"
                       "      - {present: screen}\n",
                       repeat);
}

static const char *const devices[] = {
    "mobile model=imr caches.l2.size=128KiB",
    "mobile model=tbr caches.l2.size=128KiB",
    "mobile model=tbr caches.l2.size=128KiB dram.channels=1",
    "mobile model=tbr caches.l2.size=128KiB dram.energy=1",
    "mobile model=tbr caches.l2.size=128KiB cpu.frame_ns=9e6",
    "mobile model=tbr caches.l2.size=128KiB caches.texture.size=8KiB",
    "mobile model=tbr caches.l2.size=128KiB compression.ratio=4",
    "mobile model=tbr caches.l2.size=16MiB",
    "mobile model=dcr caches.l2.size=128KiB",
    "mobile model=dcr caches.l2.size=1MiB",
    "desktop",
    "ideal model=imr caches.color.hit_rate=0.3",
};
#define DEVICE_COUNT G_N_ELEMENTS(devices)

static void assert_same(const struct gm_result *a, const struct gm_result *b, const char *device)
{
    for (int stat = 0; stat < GM_STAT_COUNT; stat++)
        cr_assert_eq(a->stats[stat], b->stats[stat], "%s: %s is %.17g and %.17g", device, gm_stats[stat].path,
                     a->stats[stat], b->stats[stat]);
    cr_assert_eq(a->traffic_count, b->traffic_count);
    for (uint32_t i = 0; i < a->traffic_count; i++)
        cr_assert(a->traffic[i].read_bytes == b->traffic[i].read_bytes &&
                  a->traffic[i].write_bytes == b->traffic[i].write_bytes);
    for (int level = 0; level < GM_CACHE_COUNT; level++)
        cr_assert_eq(a->caches[level].misses, b->caches[level].misses);
}

Test(replay, configs_together_on_many_threads_equal_each_alone_on_one)
{
    const struct gm_trace *trace = scene(2);
    struct gm_config configs[DEVICE_COUNT];
    const struct gm_result *alone[DEVICE_COUNT];
    omp_set_num_threads(1);
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        configs[i] = make_config(devices[i]);
        alone[i] = simulate(trace, devices[i]);
    }
    for (int threads = 2; threads <= 7; threads += 5) {
        struct gm_result *together[DEVICE_COUNT];
        omp_set_num_threads(threads);
        cr_assert(gm_replay(trace, configs, DEVICE_COUNT, NULL, together, NULL));
        for (size_t i = 0; i < DEVICE_COUNT; i++) {
            assert_same(together[i], alone[i], devices[i]);
            gm_result_free(together[i]);
        }
    }
}

static void assert_parts_sum(const struct gm_result *result)
{
    double rows = 0, causes = 0, stalls = 0, passes[GM_STAT_COUNT] = {0};
    for (uint32_t i = 0; i < result->traffic_count; i++)
        rows += result->traffic[i].read_bytes + result->traffic[i].write_bytes;
    for (int cause = 0; cause < GM_CAUSE_COUNT; cause++)
        causes += result->cause_bytes[cause];
    for (int stall = 0; stall < GM_STALL_COUNT; stall++)
        stalls += result->stats[GM_STAT_STALL_DRAM + stall];
    cr_assert_eq(rows, result->stats[GM_STAT_TOTAL_BYTES]);
    cr_assert_eq(causes, rows);
    cr_assert_eq(result->stats[GM_STAT_READ_BYTES] + result->stats[GM_STAT_WRITE_BYTES], rows);
    cr_assert_eq(stalls, result->stats[GM_STAT_STALL_NS]);
    cr_assert_leq(stalls, result->stats[GM_STAT_FRAME_NS]);
    for (int stat = 0; stat < GM_STAT_COUNT; stat++) {
        for (uint32_t i = 0; i < result->pass_count; i++)
            passes[stat] += result->passes[i].stats[stat];
        cr_assert(gm_stats[stat].scope == GM_SCOPE_RUN || passes[stat] == result->stats[stat]);
    }
}

Test(replay, totals_are_the_sums_of_their_parts)
{
    const struct gm_trace *trace = scene(3);
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        const struct gm_result *result = simulate(trace, devices[i]);
        assert_parts_sum(result);
        cr_assert_eq(result->frame_count, 3);
        static const enum gm_stat per_frame[] = {GM_STAT_TOTAL_BYTES, GM_STAT_FRAME_NS,
                                                 GM_STAT_SAMPLES_PASSED};
        for (const enum gm_stat *stat = per_frame; stat < per_frame + G_N_ELEMENTS(per_frame); stat++)
            assert_near(result->frames[0].stats[*stat] + result->frames[1].stats[*stat] +
                            result->frames[2].stats[*stat],
                        3 * result->stats[*stat], 1e-4);
    }
}

Test(replay, a_rotated_window_is_within_one_percent_of_whole_warmup_frames)
{
    const struct gm_trace *trace = scene(1);
    const struct gm_replay_options whole = {.fixed_warmup = true, .warmup_frames = 3};
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        const struct gm_result *rotated = simulate(trace, devices[i]);
        const struct gm_result *warmed = simulate_with(trace, devices[i], &whole);
        assert_near(rotated->stats[GM_STAT_TOTAL_BYTES], warmed->stats[GM_STAT_TOTAL_BYTES], 0.01);
        assert_near(rotated->stats[GM_STAT_FRAME_NS], warmed->stats[GM_STAT_FRAME_NS], 0.01);
        cr_assert_eq(rotated->stats[GM_STAT_SAMPLES_PASSED], warmed->stats[GM_STAT_SAMPLES_PASSED]);
    }
}

Test(replay, traffic_does_not_depend_on_timing)
{
    const struct gm_trace *trace = scene(1);
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        const struct gm_result *untimed =
            simulate_with(trace, devices[i], &(struct gm_replay_options){.skip_timing = true});
        cr_assert_null(untimed->timing);
        cr_assert_eq(untimed->stats[GM_STAT_TOTAL_BYTES],
                     simulate(trace, devices[i])->stats[GM_STAT_TOTAL_BYTES]);
    }
}

#define BUFFERS "gpumem_trace: 1\nresources: {a: {bytes: 64KiB}, b: {bytes: 64KiB}, large: {bytes: 256KiB}}\n"
#define ROOMY "mobile caches.l2.size=4MiB"

Test(replay, a_cold_frame_pays_for_what_a_warm_cache_holds)
{
    const struct gm_trace *trace =
        parse_trace(BUFFERS "frames: [{commands: [{dispatch: d, reads: [a], writes: [b]}]}]");
    struct gm_replay_options cold = {.fixed_warmup = true, .frames = 2};
    const struct gm_result *result = simulate_with(trace, ROOMY, &cold);
    cr_assert_eq(result->frames[0].stats[GM_STAT_READ_BYTES], 65536);
    cr_assert_eq(result->frames[1].stats[GM_STAT_READ_BYTES], 0);
    cr_assert_eq(result->stats[GM_STAT_READ_BYTES], 32768);
    cr_assert_eq(simulate(trace, ROOMY)->stats[GM_STAT_READ_BYTES], 0);

    cold.frames = 1;
    cr_assert_eq(simulate_with(trace, ROOMY, &cold)->stats[GM_STAT_WRITE_BYTES], 0);
    cold.drain = true;
    cr_assert_eq(simulate_with(trace, ROOMY, &cold)->stats[GM_STAT_WRITE_BYTES], 65536);
}

Test(replay, frames_wrap_and_namesakes_share_a_row)
{
    const struct gm_trace *trace =
        parse_trace(BUFFERS "frames:\n"
                            "  - {repeat: 3, commands: [{dispatch: d, reads: [a]}]}\n"
                            "  - commands: [{dispatch: d, reads: [large]}, {dispatch: d, reads: [b]}]\n");
    const struct gm_result *loop = simulate(trace, "ideal");
    cr_assert_eq(loop->pass_count, 2);
    cr_assert_eq(loop->passes[0].stats[GM_STAT_READ_BYTES], (3 * 65536 + 262144) / 4.0);
    cr_assert_eq(loop->passes[1].stats[GM_STAT_READ_BYTES], 65536 / 4.0);

    const struct gm_replay_options options = {.frames = 9, .fixed_warmup = true, .warmup_frames = 6};
    const struct gm_result *longer = simulate_with(trace, "ideal", &options);
    for (uint32_t i = 0; i < 9; i++) {
        double expected_bytes = i % 4 == 3 ? 262144 + 65536 : 65536;
        cr_assert_eq(longer->frames[i].stats[GM_STAT_READ_BYTES], expected_bytes);
        cr_assert_eq(loop->frames[i % 4].stats[GM_STAT_READ_BYTES], expected_bytes);
    }
}

Test(replay, energy_is_bytes_times_their_price)
{
    const struct gm_trace *trace =
        parse_trace(BUFFERS "frames: [{commands: [{dispatch: d, reads: [large]}]}]");
    const struct gm_result *result =
        simulate(trace, "mobile caches.texture.size=0 caches.l2.size=64KiB caches.l2.policy=lru "
                        "caches.l2.energy=10 dram.energy=100");
    assert_near(result->stats[GM_STAT_DRAM_ENERGY], 26214.4, 1e-4);
    assert_near(result->stats[GM_STAT_CACHE_ENERGY], 2621.44, 1e-3);
    assert_near(result->stats[GM_STAT_ENERGY], 28835.84, 1e-4);
}

Test(replay, uncompressed_bytes_are_what_the_data_would_take)
{
    const struct gm_trace *trace =
        parse_trace("gpumem_trace: 1\nresources: {screen: {format: rgba8, size: [1024, 1024]}}\n"
                    "frames: [{commands: [{pass: p, color: [{resource: screen, load: dont_care}], draws: "
                    "[{fullscreen: true}]},"
                    " {present: screen}]}]");
    const struct gm_result *packed =
        simulate(trace, "mobile model=tbr compression.engine=afbc compression.ratio=4");
    assert_near(packed->stats[GM_STAT_UNCOMPRESSED_BYTES], 4 << 20, 0.02);
    assert_near(packed->resources[0].ratio, 4, 0.02);
    const struct gm_result *plain = simulate(trace, "mobile model=tbr compression.engine=none");
    cr_assert_eq(plain->stats[GM_STAT_UNCOMPRESSED_BYTES], plain->stats[GM_STAT_TOTAL_BYTES]);
    cr_assert_not_null(plain->resources[0].refusal);
}

Test(replay, a_trace_with_a_ring_gives_each_config_its_own_frames)
{
    const struct gm_trace *trace =
        parse_trace(BUFFERS "frames: [{cpu_time: 1ms, commands: [{dispatch: d, reads: [large], writes: [a]},"
                            " {readback: a, mode: async, slots: 2}]}]");
    static const char *const ring_devices[] = {
        "ideal gpu.clock_mhz=1 gpu.shader_lanes=1 cpu.frames_in_flight=4", "ideal"};
    const struct gm_config configs[] = {make_config(ring_devices[0]), make_config(ring_devices[1])};
    const struct gm_replay_options options = {.frames = 8};
    struct gm_result *results[2];
    cr_assert(gm_replay(trace, configs, 2, &options, results, NULL));
    /* The slow GPU keeps both slots busy, so some of its readbacks are skipped. */
    cr_assert_lt(results[0]->cause_bytes[GM_CAUSE_READBACK], results[1]->cause_bytes[GM_CAUSE_READBACK]);
    for (int i = 0; i < 2; i++) {
        assert_same(results[i], simulate_with(trace, ring_devices[i], &options), ring_devices[i]);
        gm_result_free(results[i]);
    }
}

Test(replay, frames_without_commands_count_as_frames)
{
    const struct gm_trace *trace = parse_trace(
        BUFFERS
        "frames: [{repeat: 2, commands: []}, {commands: [{dispatch: d, reads: [a]}]}, {commands: []}]");
    cr_assert_eq(simulate(trace, "ideal")->stats[GM_STAT_TOTAL_BYTES], 65536 / 4.0);
    cr_assert_eq(simulate(parse_trace(BUFFERS "frames: [{commands: []}]"), "ideal")->stats[GM_STAT_FRAME_NS],
                 0);
}

Test(replay, too_many_frames_are_refused)
{
    const struct gm_config config = make_config("ideal");
    const struct gm_replay_options options = {.frames = GM_MAX_REPLAY_FRAMES + 1};
    struct gm_result *result;
    g_autoptr(GError) error = NULL;
    cr_assert_not(gm_replay(scene(1), &config, 1, &options, &result, &error));
    cr_assert(strstr(error->message, "at most 1000000 frames"));
}
