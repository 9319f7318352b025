/* Texture footprints, worked by hand for draws on 64x64 pixels. */
#include "sim/raster/footprint.h"
#include "tests/raster/scene.h"

/* Distinct texels of each mip; and how many were named in all. */
struct texels {
    uint32_t of_mip[16], named;
};

static struct texels read_by(const char *texture_keys, const char *draw_keys, const char *binding_keys)
{
    struct scene scene = rasterise(parse_trace("{gpumem_trace: 1, resources: {color: {format: rgba8, size: "
                                               "[64, 64]}, image: {format: rgba8, %s}}, frames: ["
                                               "{commands: [{pass: p, color: [{resource: color}], draws: "
                                               "[{%s, textures: [{resource: image, %s}]}]}]}]}",
                                               texture_keys, draw_keys, binding_keys));
    const struct gm_binding *binding = scene.pass->draws[0].textures.items;
    const struct gm_resource *image = &scene.trace->resources[binding->resource];
    size_t mip_texels = (size_t)image->width_px * image->height_px;
    g_autofree bool *seen = g_new0(bool, mip_texels * image->mips);
    struct gm_sampler *sampler = gm_sampler_new(scene.trace, scene.pass, scene.raster);
    struct texels texels = {0};
    for (uint32_t index = 0; index < scene.raster->fragment_count; index++) {
        const struct gm_fragment *fragment = &scene.raster->fragments[index];
        static struct gm_texel_rect rects[GM_MAX_TEXEL_RECTS];
        uint32_t count = gm_footprint(sampler, binding, &fragment, &fragment->early, 1, rects);
        for (const struct gm_texel_rect *rect = rects; rect < rects + count; rect++) {
            if (rect->x0 >= rect->x1 || rect->y0 >= rect->y1 || rect->mip >= image->mips ||
                rect->layer >= image->layers || rect->x1 > gm_mip_extent_px(image->width_px, rect->mip) ||
                rect->y1 > gm_mip_extent_px(image->height_px, rect->mip))
                cr_assert_fail("a rectangle is empty or outside its mip");
            for (size_t y = rect->y0; y < rect->y1; y++)
                for (size_t x = rect->x0; x < rect->x1; x++, texels.named++) {
                    bool *texel = &seen[rect->mip * mip_texels + y * image->width_px + x];
                    texels.of_mip[rect->mip] += !*texel;
                    *texel = true;
                }
        }
    }
    gm_sampler_free(sampler);
    return texels;
}

#define FULL "fullscreen: true"
/* One triangle over the target, on which u and v run from `from` halfway to `far`. */
#define SPANNING(from, far)                                                                           \
    "mesh: {" ONE_TRIANGLE "positions: [[-1, -1, 0, 1], [3, -1, 0, 1], [-1, 3, 0, 1]], uvs: [[" #from \
    "," #from "], [" #far "," #from "], [" #from "," #far "]]}"

Test(texels, a_texture_of_the_same_size_is_read_exactly_once)
{
    const char *bindings[] = {"at: pixel", "at: screen", "at: uv", "at: screen, filter: trilinear"};
    for (size_t index = 0; index < G_N_ELEMENTS(bindings); index++) {
        struct texels texels = read_by("size: [64, 64], mips: 7", FULL, bindings[index]);
        assert_count(texels.of_mip[0], 4096);
        assert_count(texels.named, 4096);
    }
    assert_count(read_by("size: [64, 64]", SPANNING(0, 2), "").named, 4096);
}

Test(texels, pixel_reads_only_under_the_draw_and_screen_stretches)
{
    assert_count(read_by("size: [64, 64]", "rect: [3, 5, 21, 30]", "at: pixel").of_mip[0], 21 * 30);
    assert_count(read_by("size: [64, 64]", FULL ", scissor: [3, 5, 21, 30]", "radius: 4").of_mip[0], 28 * 38);
    assert_count(read_by("size: [50, 70]", "rect: [3, 5, 21, 30]", "at: screen").of_mip[0], 50 * 70);
    assert_count(read_by("size: [9, 7]", FULL, "").of_mip[0], 63);
    assert_count(read_by("size: [256, 256]", FULL, "").named, 256 * 256);
    assert_count(read_by("size: [64, 64]", FULL, "radius: 1").named, (64 + 6) * (64 + 6));
    assert_count(read_by("size: [64, 64]", FULL, "fraction: 0.25").of_mip[0], 1024);
}

Test(texels, derivatives_select_the_mip)
{
    const char *chain = "size: [256, 256], mips: 9";
    assert_count(read_by(chain, SPANNING(0, 2), "").of_mip[2], 4096);
    assert_count(read_by(chain, SPANNING(0, 16), "").of_mip[5], 64);
    assert_count(read_by(chain, SPANNING(0, 2), "mips: 2").of_mip[1], 128 * 128);
    assert_count(read_by(chain, SPANNING(0, 2), "first_mip: 3").of_mip[3], 1024);
    assert_count(read_by(chain, SPANNING(0, 2), "mip: 4").of_mip[4], 256);

    /* 5 texels a pixel is level 2.32, and 6 is level 2.58. */
    assert_count(read_by(chain, SPANNING(0, 2.5), "").of_mip[3], 0);
    assert_count(read_by(chain, SPANNING(0, 3), "").of_mip[2], 0);
    struct texels blended = read_by(chain, SPANNING(0, 2.5), "filter: trilinear");
    assert_count(blended.of_mip[2], 4096);
    assert_count(blended.of_mip[3], 1024);
}

Test(texels, a_receding_floor_reads_coarser_mips_farther_off)
{
    /* v is the distance, 1 / y, so a pixel spans 2 / y^2 of the 64 texels: level 1 at the bottom, 5 at y =
     * 1/4. */
    struct texels texels =
        read_by("size: [64, 64], mips: 7",
                "mesh: {" ONE_TRIANGLE "positions: [[-99, 1, 0, 4], [99, 1, 0, 4], [0, 1, 0, -1]],"
                "uvs: [[0, 4], [0, 4], [0, -1]]}",
                "");
    assert_count(texels.of_mip[0] + texels.of_mip[6], 0);
    cr_assert(texels.of_mip[2] && texels.of_mip[4]);
}

Test(texels, wrap_modes)
{
    /* u and v run over [0.75, 1.25]. */
    assert_count(read_by("size: [128, 128]", SPANNING(0.75, 1.75), "wrap: repeat").of_mip[0], 64 * 64);
    assert_count(read_by("size: [128, 128]", SPANNING(0.75, 1.75), "wrap: mirror").of_mip[0], 32 * 32);
    assert_count(read_by("size: [128, 128]", SPANNING(1, 2), "wrap: clamp").of_mip[0], 1);
    assert_count(read_by("size: [128, 128]", SPANNING(-1.125, -0.125), "wrap: mirror").of_mip[0], 48 * 48);
    assert_count(read_by("size: [100, 100]", SPANNING(-3.1, -1.82), "wrap: repeat").of_mip[0], 64 * 64);
}

Test(texels, heavy_minification_is_sparse)
{
    assert_count(read_by("size: [1024, 1024]", FULL, "").of_mip[0], 4 * 4096);
    assert_count(read_by("size: [1024, 1024]", SPANNING(0, 2), "filter: nearest").of_mip[0], 4096);
}

Test(texels, made_up_coordinates_give_each_layer_a_texel_a_pixel)
{
    assert_near(read_by("size: [2048, 2048], mips: 12", "triangles: 600, overdraw: 3", "").of_mip[0],
                3 * 4096, 0.05);
    assert_count(read_by("size: [20, 20], layers: 6", "triangles: 600", "").of_mip[0], 400);
}

Test(texels, bad_coordinates_stay_inside_the_texture)
{
    const char *draws[] = {SPANNING(.nan, 1), SPANNING(0, .inf), SPANNING(-1e38, 1e38), SPANNING(5, 5)};
    const char *wraps[] = {"wrap: repeat", "wrap: mirror, filter: trilinear", "wrap: clamp, radius: 3"};
    for (size_t index = 0; index < G_N_ELEMENTS(draws) * G_N_ELEMENTS(wraps); index++)
        cr_assert_gt(read_by("size: [30, 17], mips: 3", draws[index / 3], wraps[index % 3]).named, 0);
}
