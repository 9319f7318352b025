/* Coverage, worked by hand on 64x64 pixels, where a clip coordinate of 1/32 is one pixel. */
#include "tests/raster/scene.h"

static double covered(const char *mesh, const char *keys)
{
    return small_scene("{mesh: {%s}, depth_test: off, %s}", mesh, keys).raster->draws[0].samples_passed;
}

#define UPPER_LEFT ONE_TRIANGLE "positions: [[-1, -1, 0, 1], [1, -1, 0, 1], [-1, 1, 0, 1]]"
#define LOWER_RIGHT ONE_TRIANGLE "positions: [[1, -1, 0, 1], [1, 1, 0, 1], [-1, 1, 0, 1]]"

Test(coverage, a_diagonal_through_samples_belongs_to_the_triangle_on_its_right)
{
    assert_count(covered(UPPER_LEFT, ""), 64 * 63 / 2.0);
    assert_count(covered(LOWER_RIGHT, ""), 64 * 65 / 2.0);
}

Test(coverage, a_flat_edge_through_samples_follows_the_rule)
{
    /* Its base lies along the centres of row 0, and it reaches no other row. */
    const char *mesh =
        ONE_TRIANGLE "positions: [[-1, -0.984375, 0, 1], [1, -0.984375, 0, 1], [0, -0.96875, 0, 1]]";
    assert_count(covered(mesh, ""), 64);
    assert_count(covered(mesh, "bottom_edge_rule: true"), 0);
}

Test(coverage, culling_follows_winding_and_a_flipped_viewport)
{
    assert_count(covered(UPPER_LEFT, "cull: back"), 0);
    assert_count(covered(UPPER_LEFT, "cull: front"), 2016);
    assert_count(covered(UPPER_LEFT, "cull: back, front_clockwise: true"), 2016);
    assert_count(covered(UPPER_LEFT, "cull: back, viewport: [0, 64, 64, -64]"), 2016);
    assert_count(small_scene("{mesh: {" UPPER_LEFT "}, cull: back}").raster->primitive_count, 0);
}

Test(coverage, scissor_viewport_and_instances)
{
    assert_passed(small_scene("{fullscreen: true, scissor: [3, 5, 30, 7]}"), 0, 210);
    assert_passed(small_scene("{fullscreen: true, viewport: [60, 60, 100, 100]}"), 0, 16);
    assert_passed(small_scene("{rect: [-5, 50, 20, 100], instances: 3, depth_test: off}"), 0, 3 * 15 * 14);
    assert_count(covered(ONE_TRIANGLE
                         "instances: 2, positions: [[-1, -1, 0, 1], [1, -1, 0, 1], [-1, 1, 0, 1],"
                         "[1, -1, 0, 1], [1, 1, 0, 1], [-1, 1, 0, 1]]",
                         "instances: 2"),
                 4096);
}

Test(coverage, near_and_far_planes_cut)
{
    /* z = 2x + 0.5 is within [0, 1] for 16 columns, and within [-1, 1] for 32. */
    const char *ramp = ONE_TRIANGLE "positions: [[-1, -1, -1.5, 1], [3, -1, 6.5, 1], [-1, 3, -1.5, 1]]";
    assert_count(covered(ramp, ""), 16 * 64);
    assert_count(covered(ramp, "clip_negative_z: true"), 32 * 64);
    assert_count(covered(ramp, "depth_clamp: true"), 64 * 64);
}

Test(coverage, a_floor_that_runs_behind_the_eye_fills_the_screen_to_its_far_edge)
{
    /* At height 1, out to distance 4: the rows below y = 1/4. */
    const char *floor = ONE_TRIANGLE "positions: [[-1e4, 1, 2, 4], [1e4, 1, 2, 4], [0, 1, -50, -100]]";
    assert_count(covered(floor, ""), 24 * 64);
    assert_count(covered(floor, "depth_clamp: true"), 24 * 64);
}

Test(coverage, bad_triangles_cover_nothing)
{
    const char *corners[] = {"[.nan, 0, 0, 1]", "[0, .inf, 0, 1]", "[0, 1, -.inf, 1]", "[0, 1, 0, .nan]",
                             "[0, 1, 0, .inf]", "[0, 0, 0, 0]",    "[0, -1, 0, 1]",    "[1, -1, 0, 1]"};
    for (size_t index = 0; index < G_N_ELEMENTS(corners); index++) {
        g_autofree char *mesh =
            g_strdup_printf(ONE_TRIANGLE "positions: [[-1, -1, 0, 1], [1, -1, 0, 1], %s]", corners[index]);
        cr_assert_eq(covered(mesh, ""), 0, "%s", corners[index]);
    }
    assert_count(covered(ONE_TRIANGLE "positions: [[1, 1, 0, -1], [-1, 1, 0, -1], [1, -1, 0, -1]]",
                         "depth_clamp: true"),
                 0);
}

Test(coverage, huge_triangles_cover_each_pixel_once)
{
    for (int power = 1; power <= 37; power += 3)
        assert_passed(small_scene("{mesh: {" ONE_TRIANGLE
                                  "positions: [[-1e%d, -1e%d, 0, 1], [1e%d, -1e%d, 0, 1], [0, 1e%d, 0, 1]]},"
                                  "depth_test: off}",
                                  power, power, power, power, power),
                      0, 4096);
}

Test(coverage, points_are_squares_and_lines_are_as_wide_as_asked)
{
    const char *line = "topology: lines, indices: [0, 1], positions: [[-0.5, -0.3, 0, 1], [0.5, 0.1, 0, 1]]";
    assert_count(covered("topology: points, indices: [0, 1], positions: [[0.1, 0.2, 0, 1], [0, 0, 2, 1]]",
                         "point_size: 5"),
                 25);
    assert_count(
        covered(
            "topology: points, indices: [0, 1], positions: [[0, 0, 0, 1], [0, 0, 0, 1]], point_sizes: [2, 6]",
            ""),
        40);
    assert_count(covered(line, ""), 32);
    assert_count(covered(line, "line_width: 3, cull: back"), 96);
    assert_count(
        covered("topology: lines, indices: [0, 1], positions: [[0.1, -1, -1, 1], [0.2, 1, 1, 1]]", ""), 32);
}

Test(coverage, samples_lie_at_the_standard_positions)
{
    /* The left quarter of column 0 holds one sample in four; the left half of the only sample's pixel, none.
     */
    const char *sliver =
        "{mesh: {" ONE_TRIANGLE "positions: [[-0.9921875, -9, 0, 1], [-0.9921875, 9, 0, 1], [-9, 0, 0, 1]]}}";
    const int expected[] = {0, 0, 1, 2, 4};
    for (int power = 0; power <= 4; power++) {
        g_autofree char *keys = g_strdup_printf("size: [64, 64], samples: %d", 1 << power);
        assert_passed(rasterise(one_pass("d32f", keys, sliver)), 0, 64 * expected[power]);
    }
    assert_passed(
        rasterise(one_pass("d32f", "size: [5, 3], samples: 4", "{fullscreen: true, sample_mask: 5}")), 0, 30);
}

Test(coverage, odd_and_empty_targets)
{
    assert_passed(rasterise(one_pass("d16", "size: [1, 1]", "{fullscreen: true}")), 0, 1);
    assert_passed(rasterise(one_pass("d16", "size: [32768, 1]", "{triangles: 7}")), 0, 32768);
    struct scene odd = rasterise(one_pass("d16", "size: [17, 33]", "{fullscreen: true}"));
    assert_passed(odd, 0, 17 * 33);
    assert_count(blocks_of(odd, 0, whole), 5 * 9);
    assert_count(small_scene("{triangles: 0}, {fullscreen: true, instances: 0}").raster->fragment_count, 0);
    assert_count(rasterise(one_pass("d16", "size: [9, 9]", "")).raster->fragment_count, 0);
}

Test(coverage, discard_takes_its_share_in_clumps)
{
    struct scene scene = rasterise(one_pass("d32f", "size: [512, 512]",
                                            "{fullscreen: true, discard: 0.3}, {fullscreen: true}, "
                                            "{fullscreen: true, z: 0.1, discard: 1}"));
    assert_near(scene.raster->draws[0].samples_passed, 0.7 * 512 * 512, 0.005);
    assert_count(sum_of(scene, 0, early_px), 512 * 512);
    assert_passed(scene, 1, 512 * 512 - scene.raster->draws[0].samples_passed);
    assert_passed(scene, 2, 0);
    cr_assert_lt(blocks_of(scene, 0, passed), 0.95 * 128 * 128, "scattered pixels would empty no block");
}

Test(coverage, a_pass_past_the_limit_is_refused_before_it_is_drawn)
{
    struct gm_trace *trace = one_pass("d16", "size: [4096, 4096]", "{fullscreen: true, instances: 4000}");
    struct gm_raster *raster = gm_raster_new(trace, 0);
    g_autoptr(GError) error = NULL;
    cr_assert(gm_raster_check(raster, &error));
    gm_raster_pass_unref(gm_raster_command(raster, trace->commands));
    cr_assert_not(gm_raster_check(raster, &error));
    cr_assert(strstr(error->message, ":2: ") && strstr(error->message, "limit"), "%s", error->message);
    gm_raster_free(raster);
}
