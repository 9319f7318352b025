#include "tests/pipeline/frames.h"

#define IMR "ideal model=imr "
#define NEAR_THEN_FAR "{fullscreen: true, z: 0.2}, {fullscreen: true, z: 0.8, textures: [texture]}"

Test(immediate, failed_samples_read_depth_and_write_nothing)
{
    const struct gm_result *result = simulate(pass_of(CLEARED, NEAR_THEN_FAR), IMR);
    assert_near(result->cause_bytes[GM_CAUSE_DEPTH], 3 * T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_COLOR], T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_TEXTURE], 0, 0);
}

Test(immediate, hierarchical_depth_rejects_hidden_blocks_unread)
{
    const struct gm_result *result =
        simulate(pass_of(CLEARED, NEAR_THEN_FAR), IMR "imr.hierarchical_depth=true");
    assert_near(result->cause_bytes[GM_CAUSE_DEPTH], 2 * T, 0);
    assert_near(result->cause_bytes[GM_CAUSE_METADATA], 2 * CELLS * 16, 0);
}

Test(immediate, late_depth_shades_hidden_fragments)
{
    assert_near(cause_bytes(pass_of(CLEARED, NEAR_THEN_FAR), IMR "imr.early_depth=false", "texture"), T, 0);
    const char *forms[] = {"discard: 0.1", "depth_export: true"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *draws = g_strdup_printf(
            "{fullscreen: true, z: 0.2}, {fullscreen: true, z: 0.8, textures: [texture], %s}", forms[i]);
        assert_near(cause_bytes(pass_of(CLEARED, draws), IMR, "texture"), T, 0);
    }
}

Test(immediate, blending_and_masks_read_colour)
{
    const char *color = "color: [{resource: color}]";
    assert_near(cause_bytes(pass_of(color, "{rect: [3, 5, 101, 50], blend: true}"), IMR, "color"),
                2 * 101 * 50 * 4, 0);
    assert_near(cause_bytes(pass_of(color, "{fullscreen: true, color_mask: rg}"), IMR, "color"), 2 * T, 0);
}

Test(immediate, line_granularity_moves_whole_blocks)
{
    const struct gm_trace *trace = pass_of("color: [{resource: color}]", "{rect: [3, 3, 2, 2]}");
    assert_near(cause_bytes(trace, IMR, "color"), 16, 0);
    assert_near(cause_bytes(trace, IMR "pipeline.line_granularity=true", "color"), 4 * 64, 0);
}

Test(immediate, a_column_costs_more_in_a_linear_layout)
{
    const struct gm_trace *trace = pass_of("color: [{resource: color}]", "{rect: [0, 0, 4, 256]}");
    assert_near(cause_bytes(trace, IMR "pipeline.line_granularity=true", "color"), 256 * 16, 0);
    assert_near(cause_bytes(trace, IMR "pipeline.line_granularity=true pipeline.layout=linear", "color"),
                256 * 32, 0);
}

Test(immediate, clears_write_unless_free)
{
    assert_near(cause_bytes(pass_of(CLEARED, ""), IMR "pipeline.free_clears=false", "clear"), 2 * T, 0);
    assert_near(
        cause_bytes(frame_of("{clear: odd}, {clear: buffer}"), IMR "pipeline.free_clears=false", "clear"),
        63 * 37 * 4 + 10000, 0);
    assert_near(cause_bytes(frame_of("{clear: odd}, {clear: buffer}"), IMR, NULL), 0, 0);
}

Test(immediate, separate_stencil_has_its_own_plane)
{
    const struct gm_trace *trace =
        pass_of("depth: {resource: planes, load: clear}",
                "{fullscreen: true, depth_test: off, stencil: {test: always, pass: replace, reference: 1}}");
    assert_near(cause_bytes(trace, IMR, "depth"), T / 4, 0);
    assert_near(cause_bytes(trace, "ideal model=tbr", "tile_store"), T + T / 4, 0);
}

Test(immediate, post_transform_cache_decides_how_often_a_vertex_is_fetched)
{
    const struct gm_trace *trace = pass_of(CLEARED, "{triangles: 2000, vertices: 1200}");
    assert_near(
        cause_bytes(trace, IMR "pipeline.perfect_reuse=false pipeline.vertex_reuse=0", "vertex_fetch"),
        3 * 2000 * 32, 0);
    assert_near(
        cause_bytes(trace, IMR "pipeline.perfect_reuse=false pipeline.vertex_reuse=1200", "vertex_fetch"),
        1200 * 32, 0);
}

/* Two passes blend into a target that the colour cache could hold for ever. */
Test(immediate, flushes_between_passes_write_back_and_forget)
{
    const struct gm_trace *trace =
        frame_of("{pass: a, color: [{resource: color}], draws: &d [{fullscreen: true, blend: true}]},"
                 "{pass: b, color: [{resource: color}], draws: *d}");
    assert_near(cause_bytes(trace, IMR "caches.color.size=1MiB imr.flush=none", "color"), 0, 0);
    assert_near(cause_bytes(trace, IMR "caches.color.size=1MiB imr.flush=units", "color"), 4 * T, 0);
    assert_near(cause_bytes(trace, IMR "caches.color.size=1MiB caches.l2.size=1MiB imr.flush=units", "color"),
                0, 0);
    assert_near(cause_bytes(trace, IMR "caches.color.size=1MiB caches.l2.size=1MiB imr.flush=l2", "color"),
                4 * T, 0);
    assert_near(cause_bytes(trace, IMR "caches.l2.size=1MiB caches.l3.size=1MiB imr.flush=l2", "color"), 0,
                0);
}

Test(transfer, each_byte_moves_once)
{
    assert_near(cause_bytes(frame_of("{copy: c, from: color, to: other}"), IMR, "copy"), 2 * T, 0);
    assert_near(cause_bytes(frame_of("{resolve: r, from: samples, to: color}"), IMR, "resolve"), 5 * T, 0);
    assert_near(
        cause_bytes(
            frame_of("{dispatch: d, reads: [odd, {resource: color, fraction: 0.25}], writes: [buffer]}"), IMR,
            "storage"),
        63 * 37 * 4 + T / 4 + 10000, 0);
    assert_near(cause_bytes(frame_of("{readback: buffer, mode: sync}"), IMR, "readback"), 10000, 0);
    assert_near(cause_bytes(frame_of("{readback: buffer, mode: sync}"), IMR "pipeline.unified_memory=true",
                            "readback"),
                20000, 0);
}

Test(transfer, an_aspect_with_a_plane_of_its_own_is_written_alone)
{
    const char *config = IMR "pipeline.free_clears=false";
    assert_near(cause_bytes(frame_of("{clear: planes, stencil: false}"), config, "clear"), T, 0);
    assert_near(cause_bytes(frame_of("{clear: planes, depth: false}"), config, "clear"), T / 4, 0);
}

/* At 2:1, half a surface is T / 4. */
Test(transfer, only_a_whole_clear_is_fast)
{
#define DRAWN "{pass: p, color: [{resource: color, load: dont_care}], draws: [{fullscreen: true}]}, "
    const char *config =
        IMR "pipeline.free_clears=false pipeline.line_granularity=true compression.engine=dcc "
            "compression.ratio=2";
    assert_near(cause_bytes(frame_of(DRAWN "{clear: color}"), config, "clear"), 0, 0);
    assert_near(
        cause_bytes(frame_of(DRAWN "{clear: {resource: color, rect: [0, 0, 256, 128]}}"), config, "clear"),
        T / 4, 0);
}

/* The last triangle returns to a vertex that three others have followed. */
Test(vertices, the_post_transform_cache_is_a_fifo_of_its_size)
{
    const struct gm_trace *trace =
        pass_of("color: [{resource: color}]",
                "{mesh: {positions: [[-1, -1, 0, 1], [1, -1, 0, 1], [1, 1, 0, 1], [-1, 1, 0, 1]],"
                " indices: [0, 1, 2, 1, 2, 3, 2, 3, 0]}}");
    assert_near(
        cause_bytes(trace, IMR "pipeline.perfect_reuse=false pipeline.vertex_reuse=4", "vertex_fetch"),
        4 * 32, 0);
    assert_near(
        cause_bytes(trace, IMR "pipeline.perfect_reuse=false pipeline.vertex_reuse=3", "vertex_fetch"),
        5 * 32, 0);
}

/* Through a cache that starts empty, so that only distinct lines count. */
Test(vertices, instances_step_through_their_buffer)
{
#define INSTANCES \
    "{rect: [0, 0, 4, 4], instances: 100, vertex_buffers: [{resource: buffer, stride: 64, bytes: 64, "
    const char *config =
        IMR "pipeline.perfect_reuse=false caches.l2.size=1MiB caches.l2.line=64 imr.flush=l2";
    assert_near(cause_bytes(pass_of(CLEARED, INSTANCES "instance_step: 1}]}"), config, "vertex_fetch"),
                100 * 64, 0);
    assert_near(cause_bytes(pass_of(CLEARED, INSTANCES "instance_step: 4}]}"), config, "vertex_fetch"),
                25 * 64, 0);
}

Test(transfer, present_writes_dirty_lines_back)
{
    const char *config = IMR "caches.l2.size=4MiB";
    assert_near(cause_bytes(frame_of("{copy: c, from: other, to: color}"), config, NULL), 0, 0);
    assert_near(cause_bytes(frame_of("{copy: c, from: other, to: color}, {present: color}"), config, "copy"),
                T, 0);
}

Test(textures, a_pass_reads_each_texel_once)
{
    const struct gm_trace *trace = pass_of(
        "color: [{resource: color}]",
        "{fullscreen: true, textures: [texture, blocks, odd]}, {fullscreen: true, textures: [texture]}");
    const struct gm_result *result = simulate(trace, IMR);
    assert_near(traffic_bytes(result, NULL, "texture", NULL), T, 0);
    assert_near(traffic_bytes(result, NULL, "blocks", NULL), T / 8, 0);
    assert_near(traffic_bytes(result, NULL, "odd", NULL), 63 * 37 * 4, 0);
}
