#include "tests/raster/scene.h"

#include <math.h>

#define AREA_PX (320 * 200)

static struct scene generated(const char *keys, ...)
{
    va_list arguments;
    va_start(arguments, keys);
    g_autofree char *text = g_strdup_vprintf(keys, arguments);
    va_end(arguments);
    return rasterise(one_pass("d24s8", "size: [320, 200]", text));
}

Test(generator, layers_are_watertight_for_any_number_of_triangles)
{
    for (int triangles = 3; triangles < 300000; triangles += 1 + triangles / 2) {
        struct scene scene = generated("{triangles: %d, overdraw: 3, order: back_to_front, seed: %d},"
                                       "{triangles: %d, overdraw: 3, order: front_to_back, z: [0, 0.1]}",
                                       triangles, triangles, triangles);
        assert_count(scene.raster->draws[0].samples_covered, 3 * AREA_PX);
        assert_passed(scene, 0, 3 * AREA_PX);
        assert_passed(scene, 1, AREA_PX);
    }
    assert_passed(rasterise(one_pass("d16", "size: [99, 77], samples: 8", "{triangles: 5000}")), 0,
                  99 * 77 * 8);
}

Test(generator, covers_coverage_times_overdraw)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 60; round++) {
        double coverage = g_rand_int_range(random, 5, 101) / 100.0,
               overdraw = g_rand_int_range(random, 10, 50) / 10.0;
        struct scene scene =
            generated("{triangles: %d, coverage: %g, overdraw: %g, culled: %g, order: back_to_front},"
                      "{fullscreen: true, z: 0.95}",
                      g_rand_int_range(random, 50, 3000), coverage, overdraw, round % 3 * 0.3);
        assert_near(scene.raster->draws[0].samples_passed, coverage * overdraw * AREA_PX, 0.001);
        assert_near(AREA_PX - scene.raster->draws[1].samples_passed, coverage * AREA_PX, 0.001);
    }
    assert_near(generated("{triangles: 2, overdraw: 1.7}").raster->draws[0].samples_covered, 1.7 * AREA_PX,
                0.001);
}

Test(generator, random_order_passes_the_harmonic_number_of_layers)
{
    assert_near(generated("{triangles: 20000, overdraw: 4}").raster->draws[0].samples_passed,
                (1 + 1 / 2.0 + 1 / 3.0 + 1 / 4.0) * AREA_PX, 0.04);
}

Test(generator, culled_triangles_are_submitted_and_do_not_survive)
{
    const struct gm_raster_draw *draw = generated("{triangles: 2000, culled: 0.25}").raster->draws;
    assert_count(draw->primitive_count, 2000);
    assert_count(draw->survivor_count, 1500);
    assert_count(generated("{triangles: 2000, culled: 1}").raster->fragment_count, 0);
}

Test(generator, equal_keys_give_equal_triangles_and_seeds_differ)
{
    struct scene scene =
        generated("{triangles: 900, overdraw: 3}, {triangles: 900, overdraw: 3, depth_test: equal},"
                  "{triangles: 900, overdraw: 3, depth_test: equal, seed: 1}");
    assert_passed(scene, 1, AREA_PX);
    assert_passed(scene, 2, 0);
}

Test(generator, indices_use_every_vertex_and_stay_local)
{
    const uint32_t vertex_counts[] = {1, 3, 100, 12000, 20000, 39999, 40005, 60000};
    for (size_t index = 0; index < G_N_ELEMENTS(vertex_counts); index++) {
        const struct gm_raster_draw *draw =
            generated("{triangles: 20000, vertices: %u}", vertex_counts[index]).raster->draws;
        g_autofree bool *used = g_new0(bool, vertex_counts[index]);
        uint32_t used_count = 0, newest = 0, farthest_back = 0;
        for (uint32_t corner = 0; corner < 3 * 20000; corner++) {
            uint32_t vertex = draw->indices[corner];
            newest = MAX(newest, vertex);
            if (newest >= vertex_counts[index])
                break;
            farthest_back = MAX(farthest_back, newest - vertex);
            used_count += !used[vertex];
            used[vertex] = true;
        }
        assert_count(newest + 1, vertex_counts[index]);
        assert_count(used_count, vertex_counts[index]);
        cr_assert_lt(farthest_back, 16);
    }
}
