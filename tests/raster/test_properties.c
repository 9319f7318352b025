/* Random scenes: against the definition of coverage, and the same however they are computed. */
#include "tests/raster/scene.h"

#include <math.h>

enum { SIDE_PX = 128 };

/* Corners on a grid of quarter pixels, so that edges often pass through samples; one in eight is far away. */
static char *random_triangle(GRand *random, int corners[3][2], double z)
{
    int reach = 4 << g_rand_int_range(random, 0, 8);
    int x = g_rand_int_range(random, 0, 4 * SIDE_PX), y = g_rand_int_range(random, 0, 4 * SIDE_PX);
    GString *text = g_string_new(NULL);
    for (int corner = 0; corner < 3; corner++) {
        int far = g_rand_int_range(random, 0, 8) ? reach : 60000;
        corners[corner][0] = x + g_rand_int_range(random, -far, far);
        corners[corner][1] = y + g_rand_int_range(random, -far, far);
        g_string_append_printf(text, "[%.10f, %.10f, %.4f, 1],", corners[corner][0] / (2.0 * SIDE_PX) - 1,
                               corners[corner][1] / (2.0 * SIDE_PX) - 1, z >= 0 ? z : g_rand_double(random));
    }
    return g_string_free(text, false);
}

/* Ties are broken by nudging the point right, and by much less down. */
static bool is_inside(int corners[3][2], double x, double y)
{
    int positive = 0, negative = 0;
    for (int from = 0; from < 3; from++) {
        const int *a = corners[from], *b = corners[(from + 1) % 3];
        double side = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
        side = side != 0 ? side : a[1] != b[1] ? a[1] - b[1] : b[0] - a[0];
        positive += side > 0;
        negative += side < 0;
    }
    return positive == 3 || negative == 3;
}

Test(raster_properties, coverage_and_depth_match_a_test_of_every_sample)
{
    enum { TRIANGLES = 150 };
    static const double offsets[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    static int nearest[SIDE_PX * SIDE_PX * 4];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int samples = 1; samples <= 4; samples *= 4) {
        int covered[TRIANGLES] = {0}, passed[TRIANGLES] = {0};
        g_autoptr(GString) draws = g_string_new(NULL);
        memset(nearest, 0, sizeof nearest);
        for (int triangle = 0; triangle < TRIANGLES; triangle++) {
            int corners[3][2], nearness = triangle + g_rand_int_range(random, 1, 100);
            g_autofree char *positions = random_triangle(random, corners, 1 - nearness / 1000.0);
            g_string_append_printf(draws, "{mesh: {" ONE_TRIANGLE "positions: [%s]}},", positions);
            for (int place = 0; place < SIDE_PX * SIDE_PX * samples; place++) {
                const double *offset = samples == 1 ? (const double[]){0.5, 0.5} : offsets[place % 4];
                int x_px = place / samples % SIDE_PX, y_px = place / samples / SIDE_PX;
                if (!is_inside(corners, 4 * (x_px + offset[0]), 4 * (y_px + offset[1])))
                    continue;
                covered[triangle]++;
                passed[triangle] += nearness > nearest[place];
                nearest[place] = MAX(nearest[place], nearness);
            }
        }
        g_autofree char *keys = g_strdup_printf("size: [128, 128], samples: %d", samples);
        struct scene scene = rasterise(one_pass("d32f", keys, draws->str));
        for (int triangle = 0; triangle < TRIANGLES; triangle++) {
            assert_count(scene.raster->draws[triangle].samples_covered, covered[triangle]);
            assert_passed(scene, triangle, passed[triangle]);
        }
    }
}

Test(raster_properties, a_closed_shape_around_the_eye_covers_each_sample_once)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 100; round++) {
        g_autoptr(GString) corners = g_string_new(NULL);
        for (int corner = 0; corner < 6; corner++) {
            double point[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] =
                    g_rand_double_range(random, -3, 3) + (axis == corner / 2) * (corner % 2 ? 10 : -10);
            g_string_append_printf(corners, "[%f, %f, %f, %f],", point[0] * 3, point[1] * 3, point[2] - 0.01,
                                   point[2]);
        }
        assert_passed(small_scene("{depth_test: off, mesh: {positions: [%s], indices: [0,2,4, 0,2,5, 0,3,4, "
                                  "0,3,5, 1,2,4, 1,2,5, 1,3,4, 1,3,5]}}",
                                  corners->str),
                      0, 4096);
    }
}

static struct gm_trace *busy_trace(const char *target_keys)
{
    const char *states[] = {"",
                            "discard: 0.4",
                            "blend: true, depth_write: false",
                            "depth_test: less_equal, depth_bias_slope: 2",
                            "stencil: {test: less_equal, pass: increment, depth_fail: invert}",
                            "cull: back"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) draws = g_string_new("{triangles: 30000, overdraw: 2.5, culled: 0.2},");
    for (int draw = 0; draw < 120; draw++) {
        int corners[3][2];
        g_autofree char *positions = random_triangle(random, corners, -1);
        g_string_append_printf(draws, "{mesh: {" ONE_TRIANGLE "positions: [%s]}, %s},", positions,
                               states[draw % G_N_ELEMENTS(states)]);
    }
    return one_pass("d24s8", target_keys, draws->str);
}

Test(raster_properties, fragments_are_sorted_and_their_masks_nest)
{
    const struct gm_raster_pass *raster = rasterise(busy_trace("size: [150, 90], samples: 2")).raster;
    uint32_t cells = raster->width_cells * raster->height_cells, faults = 0, rejected = 0, culled = 0;
    assert_count(raster->cell_starts[cells], raster->fragment_count);
    for (uint32_t cell = 0; cell < cells; cell++)
        for (uint32_t index = raster->cell_starts[cell]; index < raster->cell_starts[cell + 1]; index++) {
            const struct gm_fragment *own = &raster->fragments[index];
            faults += own->cell_y * raster->width_cells + own->cell_x != cell;
            faults += index > raster->cell_starts[cell] && own[-1].primitive >= own->primitive;
            faults += !own->covered || (own->tested & ~own->covered) || (own->early & ~own->tested) ||
                      (own->passed & ~own->early) || (own->whole & ~own->passed) ||
                      ((own->visible | own->unculled) & ~own->early) || own->visible_px > own->early_px;
            rejected += own->tested != own->covered;
            culled += own->unculled != own->early;
        }
    assert_count(faults, 0);
    cr_assert(rejected && culled);
}

static char *digest(const struct gm_trace *trace, const char *isa, int threads)
{
    g_setenv("GPUMEM_ISA", isa, true);
    const struct gm_raster_pass *raster = NULL;
#pragma omp parallel num_threads(threads)
#pragma omp single
    raster = rasterise(trace).raster;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(sum, (const void *)raster->fragments,
                      raster->fragment_count * sizeof *raster->fragments);
    g_checksum_update(sum, (const void *)raster->primitives,
                      raster->primitive_count * sizeof *raster->primitives);
    g_checksum_update(sum, (const void *)raster->touches[GM_SLOT_DEPTH],
                      (size_t)raster->width_cells * raster->height_cells * sizeof(struct gm_touches));
    return g_strdup(g_checksum_get_string(sum));
}

Test(raster_properties, results_are_the_same_for_any_instruction_set_and_thread_count)
{
    const char *targets[] = {"size: [500, 300]", "size: [200, 200], samples: 4"};
    for (size_t target = 0; target < G_N_ELEMENTS(targets); target++) {
        const struct gm_trace *trace = busy_trace(targets[target]);
        g_autofree char *plain = digest(trace, "baseline", 1), *wider = digest(trace, "avx2", 2);
        g_autofree char *widest = digest(trace, "avx512", 5);
        cr_assert_str_eq(wider, plain);
        cr_assert_str_eq(widest, plain);
    }
}
