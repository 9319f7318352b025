/* Depth and stencil, worked by hand. */
#include "tests/raster/scene.h"

/* Depth rises from 0 at the left of the target to 1 at the right. */
#define RAMP                                                                                                 \
    "mesh: {positions: [[-1, -1, 0, 1], [1, -1, 1, 1], [1, 1, 1, 1], [-1, 1, 0, 1]], indices: [0, 1, 2, 0, " \
    "2, 3]}"

Test(depth, each_comparison)
{
    /* The rect has the depth of column 16, which leaves 47 columns behind it and 16 before. */
    const char *names[] = {"never",   "less",      "equal",         "less_equal",
                           "greater", "not_equal", "greater_equal", "always"};
    const int columns[] = {0, 47, 1, 48, 16, 63, 17, 64};
    for (size_t test = 0; test < G_N_ELEMENTS(names); test++)
        assert_passed(
            small_scene("{" RAMP "}, {fullscreen: true, z: 0.2578125, depth_test: %s}", names[test]), 1,
            64 * columns[test]);
}

/* In OpenGL, z = 0 in clip space is the middle of the depth range, so the ramp runs from 0.5 to 1. */
Test(depth, clip_space_may_start_at_minus_w)
{
    assert_passed(small_scene("{" RAMP ", clip_negative_z: true}, {fullscreen: true, z: 0.625}"), 1, 48 * 64);
}

Test(depth, is_quantised_to_the_format)
{
    const char *draws = "{fullscreen: true, z: 0.250001}, {fullscreen: true, z: 0.25}";
    assert_passed(rasterise(one_pass("d16", "size: [8, 8]", draws)), 1, 0);
    assert_passed(rasterise(one_pass("d24s8", "size: [8, 8]", draws)), 1, 64);
    draws = "{fullscreen: true, z: 2e-9}, {fullscreen: true, z: 1e-9}";
    assert_passed(rasterise(one_pass("d24s8", "size: [8, 8]", draws)), 1, 0);
    assert_passed(rasterise(one_pass("d32f", "size: [8, 8]", draws)), 1, 64);
}

Test(depth, write_mask_range_and_bias)
{
    assert_passed(small_scene("{fullscreen: true, z: 0.1, depth_write: false}, {fullscreen: true}"), 1, 4096);
    assert_passed(small_scene("{" RAMP ", depth_range: [0, 0.5]}, {fullscreen: true, z: 0.25}"), 1, 32 * 64);
    assert_passed(small_scene("{fullscreen: true, z: 0.25}, {fullscreen: true, z: 0.25, depth_bias: -1}"), 1,
                  4096);
    assert_passed(small_scene("{fullscreen: true}, {" RAMP ", depth_bias_slope: 8}"), 1, 24 * 64);
    assert_passed(
        small_scene("{fullscreen: true}, {" RAMP ", depth_bias_slope: 8, depth_bias_clamp: 0.0625}"), 1,
        28 * 64);
    assert_passed(
        rasterise(one_pass("d32f", "size: [8, 8]",
                           "{fullscreen: true, z: 1e-5, depth_bias: 1}, {fullscreen: true, z: 1e-5}")),
        1, 64);
}

Test(stencil, each_operation)
{
    const struct {
        const char *op;
        int before, after;
    } cases[] = {{"keep", 9, 9},
                 {"zero", 9, 0},
                 {"replace", 9, 77},
                 {"increment", 9, 10},
                 {"increment", 255, 255},
                 {"decrement", 9, 8},
                 {"decrement", 0, 0},
                 {"invert", 9, 246},
                 {"increment_wrap", 255, 0},
                 {"decrement_wrap", 0, 255}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        assert_passed(small_scene("{rect: [0, 0, 9, 9], z: 0.9, stencil: {pass: replace, reference: %d}},"
                                  "{rect: [0, 0, 9, 9], z: 0.8, stencil: {pass: %s, reference: 77}},"
                                  "{rect: [0, 0, 9, 9], z: 0.7, stencil: {test: equal, reference: %d}}",
                                  cases[index].before, cases[index].op, cases[index].after),
                      2, 81);
}

Test(stencil, failures_masks_and_faces)
{
    struct scene scene = small_scene(
        "{rect: [0, 0, 16, 64], z: 0.1},"
        "{fullscreen: true, scissor: [0, 0, 64, 8], stencil: {depth_fail: replace, reference: 255, "
        "write_mask: 6}, depth_write: false},"
        "{fullscreen: true, depth_test: off, stencil: {test: equal, reference: 3, read_mask: 2, fail: "
        "increment}},"
        "{fullscreen: true, depth_test: off, stencil: {test: less, reference: 1}},"
        "{" RAMP ", depth_test: off, stencil: {test: never}, stencil_back: {test: equal, reference: 1}},"
        "{fullscreen: true, z: 0.2, stencil: {test: never}}, {fullscreen: true, z: 0.3}");
    assert_count(blocks_of(scene, 1, stenciled), 4 * 2);
    assert_passed(scene, 2, 16 * 8);
    assert_passed(scene, 3, 16 * 8);
    assert_passed(scene, 4, 4096 - 16 * 8);
    assert_passed(scene, 6, 48 * 64);
}

/* What passes at depth 0.5 in `target`, once 20x30 pixels of `a` were drawn at 0.25 and `between` has run. */
static double passes_after(const char *between, const char *target)
{
    return rasterise(
               parse_trace(
                   "{gpumem_trace: 1, resources: {a: {format: d32f, size: [40, 40]}, b: {format: d32f, size: "
                   "[40, 40]},"
                   "  half: {format: d16, size: [20, 20]}, many: {format: d32f, size: [40, 40], samples: 4},"
                   "  stack: {format: d32f, size: [4, 2], layers: 2, mips: 2}},"
                   " depth_images: [{resource: stack, layer: 1, depth: [0, 1, 1, 0, 1, 1, 1, 0.3]}],"
                   " frames: [{commands: [{pass: first, depth: {resource: a, load: clear}, draws: [{rect: "
                   "[0, 0, 20, 30], z: 0.25}]},"
                   "  %s {pass: last, depth: {resource: %s}, draws: [{fullscreen: true}]}]}]}",
                   between, target))
        .raster->draws[0]
        .samples_passed;
}

Test(depth, persists_through_passes_and_clears)
{
    assert_count(passes_after("", "a"), 1000);
    assert_count(passes_after("{pass: idle, depth: {resource: a}, draws: []},", "a"), 1000);
    assert_count(passes_after("", "a, load: clear"), 1600);
    assert_count(passes_after("{clear: a},", "a"), 1600);
    assert_count(passes_after("{clear: a, clear_depth: 0.4},", "a"), 0);
    assert_count(
        passes_after("{pass: part, depth: {resource: a, load: clear}, area: [3, 3, 5, 7], draws: []},", "a"),
        1035);
}

Test(depth, persists_through_copies_and_resolves)
{
    const char *samples =
        "{pass: many, depth: {resource: many, load: clear%s}, draws: [{rect: [0, 0, 9, 9], z: 0}]}, %s";
    g_autofree char *inline_resolve = g_strdup_printf(samples, ", resolve: b", "");
    g_autofree char *late_resolve = g_strdup_printf(samples, "", "{resolve: late, from: many, to: b},");
    assert_count(passes_after("{copy: same, from: a, to: b}, {clear: a},", "b"), 1000);
    assert_count(passes_after("{copy: scaled, from: a, to: half},", "half"), 250);
    assert_count(passes_after("{copy: moved, from: {resource: a, rect: [15, 0, 10, 10]},"
                              " to: {resource: b, rect: [1, 1, 10, 10]}},",
                              "b"),
                 1550);
    assert_count(passes_after(inline_resolve, "b"), 1600 - 81);
    assert_count(passes_after(late_resolve, "b"), 1600 - 81);
}

Test(depth, starts_from_captured_values_in_their_own_layer_and_mip)
{
    assert_count(passes_after("", "stack, layer: 1"), 5);
    assert_count(passes_after("", "stack, layer: 0"), 8);
    assert_count(passes_after("", "stack, layer: 1, mip: 1"), 2);
}

Test(depth, layers_are_apart)
{
    struct scene scene = rasterise(
        parse_trace("{gpumem_trace: 1, resources: {z: {format: d16, size: [20, 20], layers: 3}}, frames: "
                    "[{commands: [{pass: p,"
                    " depth: {resource: z, layers: 3, load: clear}, draws: [{fullscreen: true, layer: 2},"
                    " {rect: [0, 0, 4, 4], layer: 0}, {fullscreen: true, layer: 2}]}]}]}"));
    assert_passed(scene, 1, 16);
    assert_passed(scene, 2, 0);
    assert_count(scene.raster->cell_starts[2 * 4], 2);
}

Test(depth, only_a_pass_that_must_come_out_the_same_shares_a_result)
{
    struct gm_trace *trace = parse_trace(
        "{gpumem_trace: 1, resources: {z: {format: d16, size: [20, 20]}}, frames: [{commands: ["
        "{pass: a, depth: &clear {resource: z, load: clear}, draws: [{triangles: 9}]},"
        "{pass: same, depth: *clear, draws: [{triangles: 9}]},"
        "{pass: other, depth: *clear, draws: &half [{triangles: 9, coverage: 0.5}]},"
        "{pass: kept, depth: *clear, draws: *half}, {pass: loads, depth: {resource: z}, draws: *half},"
        "{pass: again, depth: {resource: z, load: clear, clear: 0}, draws: *half}]}]}");
    const int expected[] = {400, 400, 200, 200, 0, 0};
    const struct gm_raster_pass *passes[6];
    struct gm_raster *raster = gm_raster_new(trace, 0);
    for (int frame = 0; frame < 2; frame++) {
        gm_raster_begin_frame(raster, 0);
        for (int pass = 0; pass < 6; pass++) {
            passes[pass] = gm_raster_command(raster, &trace->commands[pass]);
            assert_count(passes[pass]->draws[0].samples_passed, expected[pass]);
        }
        cr_assert_eq(passes[0], passes[1]);
        for (int pass = 0; pass < 6; pass++)
            gm_raster_pass_unref(passes[pass]);
    }
    gm_raster_free(raster);
}

Test(coarse_depth, rejects_only_quads_that_are_wholly_hidden)
{
    /* The first 20 columns are hidden, and two quads lie wholly in them. */
    struct scene scene = small_scene("{rect: [0, 0, 20, 64], z: 0.1}, {fullscreen: true},"
                                     "{fullscreen: true, z: 0.9, depth_export: true}");
    assert_count(blocks_of(scene, 1, early), 11 * 16);
    assert_count(blocks_of(scene, 1, tested), 12 * 16);
    assert_count(blocks_of(scene, 2, tested), 16 * 16);
}

Test(hidden_surfaces, later_opaque_draws_hide)
{
    struct scene scene = small_scene("{fullscreen: true}, {rect: [0, 0, 22, 64], z: 0.1}");
    assert_count(sum_of(scene, 0, visible_px), 42 * 64);
    assert_count(blocks_of(scene, 0, visible), 11 * 16);
    assert_count(blocks_of(scene, 0, unculled), 12 * 16);
    assert_count(blocks_of(scene, 1, unculled), blocks_of(scene, 1, early));
}

Test(hidden_surfaces, draws_that_let_colour_through_do_not)
{
    const char *keys[] = {"blend: true", "color_mask: rg", "writes: []", "discard: 1"};
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++) {
        struct scene scene = small_scene("{fullscreen: true}, {fullscreen: true, z: 0.1, %s}", keys[index]);
        assert_count(sum_of(scene, 0, visible_px), 4096);
        assert_count(blocks_of(scene, 0, unculled), 256);
    }
}

Test(touches, count_distinct_samples)
{
    struct scene scene =
        small_scene("{rect: [0, 0, 4, 4], z: 0.3}, {rect: [2, 0, 6, 4], z: 0.2, blend: true},"
                    "{rect: [0, 0, 10, 10], z: 0.9, depth_test: equal}");
    assert_count(scene.raster->touches[0][0].needed_samples, 16);
    assert_count(scene.raster->touches[0][0].drawn_samples, 32);
    assert_count(scene.raster->touches[GM_SLOT_DEPTH][0].needed_samples, 100);
    assert_count(scene.raster->touches[GM_SLOT_DEPTH][0].drawn_samples, 32);
    assert_count(scene.raster->touches[GM_SLOT_STENCIL][0].drawn_samples, 0);
}
