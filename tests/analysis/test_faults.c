/* Faults that engine developers reported. Each trace names its source; the savings are worked out by hand. */
#include "tests/analysis/advised.h"

#define FAULT(name) read_trace("tests/data/faults/" name ".yaml")

Test(faults, load_under_a_skybox)
{
    assert_saves(advise(FAULT("01-load-under-skybox"), IDEAL_TBR), "needless_load:color", SURFACE_BYTES);
    cr_assert_eq(lossless_count(advise(FAULT("01-two-views"), IDEAL_TBR)), 0);
}

Test(faults, samples_stored_after_their_resolve)
{
    const struct gm_advice *advice = advise(FAULT("02-samples-stored"), IDEAL_TBR);
    assert_saves(advice, "needless_store:samples", 960 * 540 * 4 * 4);
    assert_says(finding(advice, "needless_store")->change, "4 samples");
}

Test(faults, stencil_that_is_reloaded_is_priced_and_kept)
{
    const struct gm_advice *advice = advise(FAULT("02-stencil-round-trip"), IDEAL_TBR);
    cr_assert_eq(lossless_count(advice), 0);
    cr_assert_eq(boundary(advice, "before", "after")->round_trip_bytes, 2 * 960 * 540 * 4);
}

Test(faults, separate_resolve_pays_only_when_tiled)
{
    const struct gm_trace *trace = FAULT("03-separate-resolve");
    assert_saves(advise(trace, IDEAL_TBR), "separate_resolve", 2 * 2168 * 1080 * 4 * 4);
    cr_assert_eq(total_saving(advise(trace, "ideal model=imr")), 0);
    cr_assert_eq(total_saving(advise(trace, IDEAL_TBR " tile.direct=always")), 0);
}

Test(faults, early_clear)
{
    const struct gm_advice *advice = advise(FAULT("04-early-clear"), IDEAL_TBR);
    assert_saves(advice, "separate_clear:early clear", 2 * 840 * 440 * 4 * (4 + 4));
    assert_says(finding(advice, "separate_clear:eye")->change, "'scene'");
}

Test(faults, splits_by_copies_are_one_finding)
{
    const struct gm_advice *advice = advise(FAULT("05-split-by-copies"), IDEAL_TBR);
    cr_assert_eq(lossless_count(advice), 1);
    assert_saves(advice, "merge_passes", 2 * 2 * SURFACE_BYTES);
    assert_says(finding(advice, "merge_passes")->why, "2 by copy");
    cr_assert_str_eq(boundary(advice, "menu", "cursor")->resource, "uniforms");
}

Test(faults, splits_by_barriers)
{
    const struct gm_advice *advice = advise(FAULT("06-split-by-barriers"), IDEAL_TBR);
    assert_saves(advice, "merge_passes", 3 * 2 * SURFACE_BYTES);
    assert_says(finding(advice, "merge_passes")->why, "3 by barrier; draws a pass: 1");
}

Test(faults, splits_by_queries_cost_a_tiler_far_more)
{
    const struct gm_trace *trace = FAULT("07-split-by-queries");
    const struct gm_advice *tiled = advise(trace, IDEAL_TBR), *immediate = advise(trace, "ideal model=imr");
    assert_saves(tiled, "merge_passes", 24 * 2 * 640 * 480 * 4);
    assert_says(finding(tiled, "merge_passes")->why, "24 by query");
    cr_assert_eq(finding(tiled, "merge_passes")->sites, 24);
    cr_assert_eq(total_saving(immediate), 0);
    cr_assert_lt(finding(immediate, "merge_passes")->saves.ns, finding(tiled, "merge_passes")->saves.ns / 4);
}

Test(faults, ping_pong)
{
    const struct gm_advice *advice = advise(FAULT("08-ping-pong"), IDEAL_TBR);
    assert_saves(advice, "merge_passes:a", 2 * SURFACE_BYTES);
    assert_saves(advice, "merge_passes:b", 2 * SURFACE_BYTES);
    const struct gm_advice *trap = advise(FAULT("08-ping-pong-trap"), IDEAL_TBR);
    cr_assert_eq(lossless_count(trap), 0);
    cr_assert_str_eq(boundary(trap, "a1", "a2")->resource, "b");
}

/* At 2:1 a store and a read of half a surface each are saved, less the headers. */
Test(faults, mutable_format_costs_compression)
{
    const struct gm_trace *trace = FAULT("09-mutable-format");
    const struct gm_finding *flag =
        finding(advise(trace, "mobile compression.ratio=2"), "compression_flag:albedo");
    cr_assert_null(flag->assumes);
    assert_says(flag->change, "mutable_format");
    assert_near(flag->saves.bytes, SURFACE_BYTES, 0.05);
    cr_assert_null(find_finding(advise(trace, "mobile compression.engine=none"), "compression_flag"));
}

Test(faults, synchronous_readback_costs_time_and_not_bytes)
{
    const struct gm_advice *advice = advise(FAULT("10-sync-readback"), IDEAL_TBR);
    const struct gm_finding *async = finding(advice, "async_readback");
    cr_assert_eq(async->saves.bytes, 0);
    cr_assert_gt(async->saves.ns, 0.1 * advice->before->stats[GM_STAT_FRAME_NS]);
    assert_says(async->why, "waits a frame: 1; passes split: 1");
    assert_says(async->assumes, "later");
    assert_says(boundary(advice, "world", "effects")->reason, "readback");
}

/* Half of a 64-bit store and read goes with the format, and half of the rest with compression. */
Test(faults, fat_format_is_a_trade_off)
{
    const struct gm_advice *advice =
        advise(FAULT("11-fat-color-format"), "mobile compression.ratio=2 compression.max_pixel_bits=32");
    const struct gm_finding *format = finding(advice, "smaller_format:scene");
    assert_says(format->assumes, "alpha");
    cr_assert_not(format->applied);
    assert_near(format->saves.uncompressed_bytes, 2 * SURFACE_BYTES, 0.05);
    assert_near(format->saves.bytes - format->saves.uncompressed_bytes, SURFACE_BYTES, 0.1);
}

Test(faults, transient_attachment_saves_memory_unless_the_pass_can_spill)
{
    const struct gm_trace *trace = FAULT("12-transient-with-memory");
    const struct gm_finding *transient = finding(advise(trace, IDEAL_TBR), "memoryless");
    cr_assert_null(transient->assumes);
    cr_assert_eq(transient->saves.memory_bytes, 30965760);
    cr_assert_eq(transient->saves.bytes, 0);
    assert_says(finding(advise(trace, IDEAL_TBR " tile.parameter_buffer=64KiB"), "memoryless")->assumes,
                "geometry buffer");
    cr_assert_null(find_finding(advise(trace, "ideal model=imr"), "memoryless"));
}

/* The broken trace has one hazard and gets no advice on any model; nor would advice break the sound one. */
static void check_broken(const struct gm_trace *broken, const char *message)
{
    for (const char *const *config =
             (const char *const[]){"ideal model=imr", IDEAL_TBR, "ideal model=dcr", NULL};
         *config; config++) {
        const struct gm_advice *advice = advise(broken, *config);
        cr_assert_eq(advice->findings->len, 0);
        cr_assert_eq(advice->hazards->len, 1);
        cr_assert_str_eq(g_array_index(advice->hazards, struct gm_hazard, 0).message, message);
    }
}

Test(faults, discarded_before_the_final_blit)
{
    struct gm_trace *trace = FAULT("13-discarded-before-blit");
    check_broken(trace, "'blit' reads 'target' after 'canvas' ended without storing it");
    trace->commands[0].pass.colors[0].store = GM_STORE_STORE;
    const struct gm_advice *sound = advise(trace, IDEAL_TBR);
    cr_assert_eq(sound->hazards->len + lossless_count(sound), 0);
}

Test(faults, depth_invalidated_and_then_sampled)
{
    struct gm_trace *trace = FAULT("14-depth-invalidated");
    check_broken(trace, "'fog' reads the depth of 'depth' after 'scene' ended without storing it");
    trace->commands[0].pass.depth.store = GM_STORE_STORE;
    const struct gm_advice *sound = advise(trace, IDEAL_TBR);
    cr_assert_eq(sound->hazards->len + lossless_count(sound), 0);
}
