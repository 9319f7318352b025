#include "tests/pipeline/frames.h"

#define TBR "ideal model=tbr "
#define LOADED "color: [{resource: color}]"

static void expect_tile(const struct gm_result *result, uint32_t width_px, uint32_t height_px)
{
    cr_assert_eq(result->passes[0].tile_width_px, width_px);
    cr_assert_eq(result->passes[0].tile_height_px, height_px);
}

Test(tbr, tile_size_follows_memory_formats_and_samples)
{
    const char *draw = "{fullscreen: true}";
    expect_tile(simulate(pass_of(CLEARED, draw), TBR "tile.memory=8KiB"), 32, 32);
    expect_tile(simulate(pass_of(CLEARED, draw), TBR "tile.memory=4KiB"), 32, 16);
    expect_tile(simulate(pass_of(CLEARED, draw), TBR "tile.memory=4KiB tile.depth_in_memory=false"), 32, 32);
    expect_tile(simulate(pass_of("color: [{resource: samples}]", draw), TBR "tile.memory=4KiB"), 16, 16);
    /* Past 128 bits a pixel, a Mali-G71 halves its tiles. */
    expect_tile(simulate(pass_of("color: [{resource: wide}]", draw), "mali-g71"), 16, 16);
    expect_tile(simulate(pass_of("color: [{resource: wide}, {resource: color}]", draw), "mali-g71"), 16, 8);
}

/* 1104 KiB hold 141,312 pixels of 8 bytes, so 1080p needs at least 15 bins. */
Test(tbr, bins_split_the_target_until_they_fit)
{
    const struct gm_pass_result *pass =
        simulate(read_trace("traces/delta-case-a.yaml"), "adreno-650 tile.direct=never")->passes;
    cr_assert_eq(pass->tile_width_px % 96, 0);
    cr_assert_leq(pass->tile_width_px * pass->tile_height_px, 141312);
    cr_assert_eq(gm_divide_up(1920, pass->tile_width_px) * gm_divide_up(1080, pass->tile_height_px), 15);
}

Test(tbr, attachments_that_do_not_fit_stay_in_memory)
{
    const struct gm_trace *trace =
        pass_of("color: [{resource: color}, {resource: wide}]", "{fullscreen: true}, {fullscreen: true}");
    const struct gm_result *result = simulate(trace, TBR "tile.memory=4KiB tile.min_pixels=256");
    assert_near(traffic_bytes(result, NULL, "color", NULL), 2 * T, 0);
    assert_near(traffic_bytes(result, NULL, "wide", NULL), 2 * 4 * T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_SPILL], 2 * 4 * T, 0);
    cr_assert_not_null(result->passes[0].overflow);
}

Test(tbr, store_none_loads_and_writes_nothing)
{
    const struct gm_result *result = simulate(
        pass_of("depth: {resource: depth, store: none}", "{fullscreen: true, depth_write: false}"), TBR);
    assert_near(result->cause_bytes[GM_CAUSE_TILE_LOAD], T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_TILE_STORE], 0, 0);
}

Test(tbr, untouched_tiles_and_render_areas)
{
    const char *rect = "{rect: [30, 0, 4, 4]}";
    assert_near(cause_bytes(pass_of(LOADED, rect), TBR, "tile_load"), T, 0);
    const struct gm_result *result = simulate(pass_of(LOADED, rect), TBR "tile.skip_untouched=true");
    assert_near(result->cause_bytes[GM_CAUSE_TILE_LOAD], 2 * 32 * 32 * 4, 0);
    assert_near(result->cause_bytes[GM_CAUSE_TILE_STORE], 2 * 32 * 32 * 4, 0);
    assert_near(cause_bytes(pass_of(CLEARED, rect), TBR "tile.skip_untouched=true", "tile_store"), T, 0);
    assert_near(cause_bytes(pass_of(LOADED ", area: [20, 0, 50, 70]", rect), TBR, "tile_store"), 50 * 70 * 4,
                0);
}

Test(tbr, transaction_elimination_drops_the_declared_share)
{
    const struct gm_trace *trace =
        pass_of("color: [{resource: color, load: clear, unchanged: 0.25}]", "{fullscreen: true}");
    assert_near(cause_bytes(trace, TBR, "tile_store"), T, 0);
    const struct gm_result *result = simulate(trace, TBR "tile.transaction_elimination=true");
    assert_near(result->cause_bytes[GM_CAUSE_TILE_STORE], 0.75 * T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_METADATA], CELLS * 8 * 1.75, 0);
    assert_near(cause_bytes(pass_of(CLEARED, "{fullscreen: true}"), TBR "tile.transaction_elimination=true",
                            "tile_store"),
                T, 0);
}

/* One triangle over 8x8 tiles, which is 2x2 bins of the third level. */
Test(tbr, polygon_lists)
{
    const struct gm_trace *trace = pass_of(LOADED, "{fullscreen: true, output_bytes: 16}");
    double vertices = 2 * 3 * 16;
    assert_near(cause_bytes(trace, TBR, "binning"), vertices, 0);
    assert_near(cause_bytes(trace, TBR "tile.lists=flat", "binning"), vertices + 64 * 6 + 64 * 6, 0);
    assert_near(cause_bytes(trace, TBR "tile.lists=hierarchical", "binning"), vertices + 4 * 6 + 64 * 6, 0);
}

/* A triangle three tiles long goes to two bins of the second level, and the four tiles of each read it. */
Test(tbr, a_primitive_is_listed_in_at_most_two_bins_each_way)
{
#define TRIANGLE                                                                                     \
    "{mesh: {positions: [[-1, -1, 0.5, 1], [1, -1, 0.5, 1], [-1, 1, 0.5, 1]], indices: [0, 1, 2]}, " \
    "output_bytes: 16, "
    const char *config = TBR "tile.lists=hierarchical";
    double vertices = 2 * 3 * 16;
    assert_near(cause_bytes(pass_of(LOADED, TRIANGLE "viewport: [0, 0, 30, 96]}"), config, "binning"),
                vertices + 2 * 6 + 8 * 6, 0);
    assert_near(cause_bytes(pass_of(LOADED, TRIANGLE "viewport: [0, 0, 96, 30]}"), config, "binning"),
                vertices + 2 * 6 + 8 * 6, 0);
    assert_near(cause_bytes(pass_of(LOADED, TRIANGLE "viewport: [0, 0, 30, 64]}"), config, "binning"),
                vertices + 2 * 6 + 2 * 6, 0);
}

Test(tbr, each_tile_reads_the_vertices_that_it_draws)
{
    const struct gm_trace *trace = pass_of(LOADED, "{fullscreen: true}");
    assert_near(cause_bytes(trace, TBR "pipeline.perfect_reuse=false", "binning"), 3 * 40 * (1 + 64), 0);
}

Test(tbr, culled_triangles_are_not_binned)
{
    const struct gm_trace *trace = pass_of(CLEARED, "{triangles: 1000, vertices: 3000, culled: 0.5}");
    assert_near(cause_bytes(trace, TBR, "binning"), 2 * 3000 * 40, 0);
    assert_near(cause_bytes(trace, TBR "tile.culling=varyings", "binning"), 2 * (3000 * 16 + 1500 * 24),
                0.01);
    assert_near(cause_bytes(trace, TBR "tile.culling=vertices", "binning"), 2 * 1500 * 40, 0.01);
}

Test(tbr, amplification_raises_binned_and_not_fetched_bytes)
{
    const struct gm_result *result =
        simulate(pass_of(CLEARED, "{triangles: 1000, vertices: 600, amplification: 8}"), TBR);
    assert_near(result->cause_bytes[GM_CAUSE_BINNING], 2 * 8 * 600 * 40, 0);
    assert_near(result->cause_bytes[GM_CAUSE_VERTEX_FETCH], 600 * 32, 0);
}

/* Binning reads three positions; each of the 64 bins reads one run of the stream, and the three vertices. */
Test(tbr, a_visibility_stream_replays_geometry_in_each_bin)
{
    const struct gm_result *result =
        simulate(pass_of(LOADED, "{fullscreen: true}"),
                 TBR "tile.binning=visibility tile.lists=flat tile.list_entry_size=2");
    assert_near(result->cause_bytes[GM_CAUSE_BINNING], 2 * 64 * 2, 0);
    assert_near(result->cause_bytes[GM_CAUSE_VERTEX_FETCH], 3 * 12 + 64 * 3 * 32, 0);
}

Test(tbr, hidden_surfaces_are_not_shaded)
{
    const struct gm_trace *opaque =
        pass_of(CLEARED, "{fullscreen: true, z: 0.8, textures: [texture]}, {fullscreen: true, z: 0.2}");
    const struct gm_trace *glass = pass_of(
        CLEARED, "{fullscreen: true, z: 0.8, textures: [texture]}, {fullscreen: true, z: 0.2, blend: true}");
    assert_near(cause_bytes(opaque, TBR, "texture"), T, 0);
    assert_near(cause_bytes(opaque, TBR "tile.hidden_surfaces=removal", "texture"), 0, 0);
    assert_near(cause_bytes(glass, TBR "tile.hidden_surfaces=removal", "texture"), T, 0);
    const struct gm_result *coarse = simulate(opaque, TBR "tile.hidden_surfaces=low_resolution");
    assert_near(coarse->cause_bytes[GM_CAUSE_TEXTURE], 0, 0);
    assert_near(coarse->cause_bytes[GM_CAUSE_METADATA], 2 * 32 * 32 * 2, 0);
}

/* Each draw fills the buffer, so colour and depth go out and come back twice. */
Test(tbr, a_full_parameter_buffer_forces_partial_renders)
{
    const struct gm_trace *trace = pass_of(
        CLEARED, "{fullscreen: true, z: 0.8}, {fullscreen: true, z: 0.5}, {fullscreen: true, z: 0.2}");
    assert_near(cause_bytes(trace, TBR "tile.parameter_buffer=361", "spill"), 0, 0);
    const struct gm_result *result = simulate(trace, TBR "tile.parameter_buffer=120");
    cr_assert_eq(result->passes[0].partial_renders, 2);
    assert_near(result->cause_bytes[GM_CAUSE_SPILL], 2 * 2 * 2 * T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_TILE_STORE], T, 0);
}

Test(tbr, a_partial_render_shades_what_later_primitives_will_hide)
{
    const struct gm_trace *trace =
        pass_of(CLEARED, "{fullscreen: true, z: 0.8, textures: [texture]}, {fullscreen: true, z: 0.2}");
    assert_near(cause_bytes(trace, TBR "tile.hidden_surfaces=removal tile.parameter_buffer=120", "texture"),
                T, 0);
}

Test(tbr, the_driver_renders_light_passes_directly)
{
    const struct gm_result *light =
        simulate(pass_of(LOADED, "{rect: [0, 0, 20, 20]}"), TBR "tile.direct=auto");
    cr_assert_str_eq(light->passes[0].strategy, "direct");
    assert_near(traffic_bytes(light, NULL, "color", NULL), 20 * 20 * 4, 0);
    cr_assert_str_eq(
        simulate(pass_of(CLEARED, "{fullscreen: true}"), TBR "tile.direct=auto")->passes[0].strategy,
        "tiled");
}
