/* Draws the primitives of one row of cells, in order. `samples` is a parameter throughout so that the
 * compiler makes a version for one sample. */
#include "sim/raster/row.h"

/* A primitive, set up. */
struct shape {
    const struct gm_draw_state *state;
    const struct gm_primitive *primitive;
    uint32_t index;
    const struct gm_stencil_face *face;
    struct gm_depth_plane plane;
    uint32_t triangle_count; /* 0: it fills its bounds */
    struct gm_edges triangles[GM_MAX_CORNERS - 2];
};

/* A run of primitives of one draw. */
struct run {
    uint32_t draw;
    uint64_t samples_covered, samples_passed;
    struct gm_strip strip;
};

/* ---- One cell ---- */

GM_INLINE gm_pixels cover(const struct shape *shape, int32_t x, int32_t y, gm_pixels bounds)
{
    gm_pixels covered = shape->triangle_count ? GM_NO_PIXELS : bounds;
    for (uint32_t triangle = 0; triangle < shape->triangle_count; triangle++)
        covered |= gm_cover(&shape->triangles[triangle], x, y, bounds);
    return covered;
}

GM_INLINE gm_pixels test_depth(const struct shape *shape, float origin, gm_pixels covered, gm_pixels writable,
                               int32_t *values)
{
    enum gm_compare compare = shape->state->draw->depth_compare;
    writable = shape->state->writes_depth ? writable : GM_NO_PIXELS;
    if (compare == GM_LESS)
        return gm_test_depth(&shape->plane, origin, GM_LESS, covered, writable, values);
    if (compare == GM_LESS_EQUAL)
        return gm_test_depth(&shape->plane, origin, GM_LESS_EQUAL, covered, writable, values);
    return gm_test_depth(&shape->plane, origin, compare, covered, writable, values);
}

/* Fills in an outcome that has its coverage, and returns the pixels that passed the depth test. */
GM_INLINE gm_pixels test_sample(const struct shape *shape, float origin, gm_pixels kept, int32_t *depths,
                                int32_t *stencils, struct gm_outcome *outcome)
{
    const struct gm_stencil_face *face = shape->face;
    gm_pixels covered = outcome->covered;
    gm_pixels by_stencil = stencils ? gm_test_stencil(face, covered, stencils) : covered;
    gm_pixels by_depth = depths ? test_depth(shape, origin, covered, by_stencil & kept, depths) : covered;
    outcome->early = by_stencil & by_depth;
    outcome->passed = outcome->early & kept;
    outcome->stenciled = GM_NO_PIXELS;
    if (stencils)
        outcome->stenciled =
            gm_update_stencil(face, face->fail, covered & ~by_stencil & kept, stencils) |
            gm_update_stencil(face, face->depth_fail, by_stencil & ~by_depth & kept, stencils) |
            gm_update_stencil(face, face->pass, outcome->passed, stencils);
    return by_depth;
}

/* Over all samples of a cell. */
struct totals {
    struct gm_outcome any;
    gm_pixels all_passed, by_depth;
    uint32_t covered_samples, passed_samples;
    float least_origin, greatest_origin;
};

GM_INLINE void test_cell(const struct gm_row *row, const struct shape *shape, uint32_t cell_x,
                         const gm_pixels *covered, uint32_t samples, struct totals *totals)
{
    const struct gm_draw_state *state = shape->state;
    const struct gm_pass_work *work = row->work;
    int32_t x_px = (int32_t)cell_x * GM_CELL_PX, y_px = (int32_t)row->cell_y * GM_CELL_PX;
    int32_t *depths = state->tests_depth ? gm_open_cell(row->depth, cell_x, samples) : NULL;
    int32_t *stencils = state->tests_stencil ? gm_open_cell(row->stencil, cell_x, samples) : NULL;
    gm_pixels kept = ~GM_NO_PIXELS;
    if (state->discard_below)
        kept = gm_kept(state->discard_below, gm_hash(state->draw->seed, shape->primitive->number), x_px, y_px,
                       gm_nonzero(totals->any.covered));

    for (uint32_t sample = 0; sample < samples; sample++) {
        size_t skipped = (size_t)sample * GM_CELL_PIXELS;
        float origin = !depths ? 0
                               : gm_depth_at(&shape->plane, x_px * GM_SUBPIXELS + work->samples.x[sample],
                                             y_px * GM_SUBPIXELS + work->samples.y[sample]);
        struct gm_outcome outcome = {.covered = covered[sample]};
        totals->by_depth |= test_sample(shape, origin, kept, depths ? depths + skipped : NULL,
                                        stencils ? stencils + skipped : NULL, &outcome);
        totals->any.early |= outcome.early;
        totals->any.passed |= outcome.passed;
        totals->any.stenciled |= outcome.stenciled;
        totals->all_passed &= outcome.passed;
        totals->covered_samples += gm_count_bits(outcome.covered);
        totals->passed_samples += gm_count_bits(outcome.passed);
        totals->least_origin = sample ? MIN(totals->least_origin, origin) : origin;
        totals->greatest_origin = sample ? MAX(totals->greatest_origin, origin) : origin;

        if (work->needs & GM_NEED_TOUCHES)
            gm_touch(row, state, (size_t)cell_x * samples + sample, &outcome);
        if (work->needs & GM_NEED_VISIBLE)
            *(gm_pixels *)gm_buffer_append(&row->worker->note_samples, sizeof(gm_pixels)) =
                state->opacity == GM_PERFORATED ? outcome.passed : outcome.early;
    }
}

/* A quad where a sample passed cannot have been rejected. The others are as the primitive found them. */
GM_INLINE uint32_t find_tested(const struct gm_row *row, const struct shape *shape, uint32_t cell_x,
                               uint32_t samples, const struct totals *totals)
{
    uint32_t tested = gm_nonzero(totals->any.covered);
    uint32_t doubtful = gm_quads_meeting(tested) & ~gm_quads_meeting(gm_nonzero(totals->by_depth));
    if (!doubtful)
        return tested;
    struct gm_quad_ranges ranges =
        gm_primitive_ranges(&shape->plane, totals->least_origin, totals->greatest_origin);
    const int32_t *values = gm_open_cell(row->depth, cell_x, samples);
    while (doubtful) {
        uint32_t block = gm_take_lane(&doubtful), quad = (block >> 1 & 1) | block >> 2;
        if (!gm_may_pass(shape->state->draw->depth_compare, &ranges, quad,
                         gm_stored_extremes(values, quad, samples)))
            tested &= ~gm_quad_blocks(quad);
    }
    return tested;
}

GM_INLINE void add_note(const struct gm_row *row, const struct shape *shape, const struct totals *totals)
{
    struct gm_note *note = gm_buffer_append(&row->worker->notes, sizeof *note);
    note->draw = shape->primitive->draw;
    if ((row->work->needs & GM_NEED_UNCULLED) && shape->state->coarse_cull) {
        struct gm_quad_ranges ranges =
            gm_primitive_ranges(&shape->plane, totals->least_origin, totals->greatest_origin);
        memcpy(note->nearest, row->work->depth_direction == GM_LESS ? ranges.least : ranges.greatest,
               sizeof note->nearest);
    }
}

GM_INLINE void add_fragment(const struct gm_row *row, const struct shape *shape, uint32_t cell_x,
                            uint32_t samples, const struct totals *totals)
{
    uint32_t covered = gm_nonzero(totals->any.covered), tested = covered,
             passed = gm_nonzero(totals->any.passed);
    if ((row->work->needs & GM_NEED_TESTED) && shape->state->coarse_test)
        tested = find_tested(row, shape, cell_x, samples, totals);
    int32_t last_column = (int32_t)(row->work->pass->width_px - 1 - cell_x * GM_CELL_PX);
    gm_pixels inside = row->inside_rows & gm_columns_between(0, last_column);
    uint16_t early = (uint16_t)gm_nonzero(totals->any.early),
             early_px = (uint16_t)gm_count_bits(totals->any.early);

    *(struct gm_fragment *)gm_buffer_append(&row->worker->fragments, sizeof(struct gm_fragment)) =
        (struct gm_fragment){
            .primitive = shape->index,
            .cell_x = (uint16_t)cell_x,
            .cell_y = (uint16_t)row->cell_y,
            .covered = (uint16_t)covered,
            .tested = (uint16_t)tested,
            .early = early,
            .passed = (uint16_t)passed,
            .whole = (uint16_t)(passed & ~gm_nonzero(inside & ~totals->all_passed)),
            .stenciled = (uint16_t)gm_nonzero(totals->any.stenciled),
            .visible = early,
            .unculled = early,
            .covered_samples = (uint16_t)totals->covered_samples,
            .passed_samples = (uint16_t)totals->passed_samples,
            .early_px = early_px,
            .visible_px = early_px,
        };
    if (row->work->needs & (GM_NEED_VISIBLE | GM_NEED_UNCULLED))
        add_note(row, shape, totals);
}

GM_INLINE void draw_cell(const struct gm_row *row, const struct shape *shape, uint32_t cell_x,
                         gm_pixels bounds, uint32_t samples, struct run *run)
{
    const struct gm_draw_state *state = shape->state;
    const struct gm_sample_pattern *pattern = &row->work->samples;
    gm_pixels covered[GM_MAX_SAMPLES];
    struct totals totals = {.all_passed = ~GM_NO_PIXELS};
    for (uint32_t sample = 0; sample < samples; sample++) {
        covered[sample] = GM_NO_PIXELS;
        if (state->draw->sample_mask >> sample & 1)
            covered[sample] = cover(shape, (int32_t)cell_x * GM_CELL_SUBPIXELS + pattern->x[sample],
                                    (int32_t)row->cell_y * GM_CELL_SUBPIXELS + pattern->y[sample], bounds);
        totals.any.covered |= covered[sample];
    }
    uint32_t blocks = gm_nonzero(totals.any.covered);
    if (!blocks)
        return;
    if ((row->work->needs & GM_NEED_UNCULLED) && state->ends_coarse_depth)
        gm_settle(row, cell_x, blocks);
    test_cell(row, shape, cell_x, covered, samples, &totals);
    add_fragment(row, shape, cell_x, samples, &totals);
    run->samples_covered += totals.covered_samples;
    run->samples_passed += totals.passed_samples;
}

/* ---- One primitive ---- */

/* Snapping can fold a sliver of a polygon over; such a triangle of its fan is left out. */
GM_INLINE void set_up(const struct gm_row *row, const struct gm_outline *outline, uint32_t count,
                      struct shape *shape)
{
    const struct gm_draw_state *state = shape->state;
    const struct gm_draw *draw = state->draw;
    bool clockwise = (count == 3 ? gm_fan_area(outline, 1) : gm_outline_area(outline)) > 0;
    uint32_t widest = 1, triangle_count = 0;
    int64_t widest_area = 0;
    for (uint32_t second = 1; second + 1 < count; second++) {
        int64_t area = count == 3 ? 1 : gm_fan_area(outline, second) * (clockwise ? 1 : -1);
        if (area > 0)
            shape->triangles[triangle_count++] =
                gm_fan_edges(outline, second, clockwise, draw->bottom_edge_rule);
        if (area > widest_area) {
            widest = second;
            widest_area = area;
        }
    }
    shape->triangle_count = count == 4 && draw->shape != GM_SHAPE_MESH ? 0 : triangle_count;
    shape->face =
        !state->has_faces || clockwise == draw->front_clockwise ? &draw->stencil_front : &draw->stencil_back;
    if (state->tests_depth)
        shape->plane = gm_depth_plane_of(state, outline, count, widest, row->depth_scale);
}

GM_INLINE void draw_primitive(const struct gm_row *row, struct shape *shape, uint32_t index, uint32_t samples,
                              struct run *run)
{
    const struct gm_primitive *primitive = &row->work->primitives[index];
    shape->state = &row->work->states[primitive->draw];
    shape->primitive = primitive;
    shape->index = index;
    struct gm_outline outline;
    if (!gm_outline_of(shape->state, primitive->number, samples > 1, &run->strip, &outline))
        g_assert_not_reached();
    if (G_LIKELY(outline.count == 3))
        set_up(row, &outline, 3, shape);
    else
        set_up(row, &outline, outline.count, shape);

    int32_t top_px = (int32_t)row->cell_y * GM_CELL_PX, first_px = primitive->min_x_px,
            last_px = primitive->max_x_px;
    if (last_px - first_px > 3 * GM_CELL_PX)
        gm_narrow_span(&outline, top_px, &first_px, &last_px);
    gm_pixels rows = gm_rows_between(primitive->min_y_px - top_px, primitive->max_y_px - top_px);
    for (int32_t left_px = first_px & -GM_CELL_PX; left_px <= last_px && first_px <= last_px;
         left_px += GM_CELL_PX)
        draw_cell(row, shape, (uint32_t)left_px / GM_CELL_PX,
                  rows & gm_columns_between(first_px - left_px, last_px - left_px), samples, run);
}

/* ---- The row ---- */

static void end_run(const struct gm_pass_work *work, const struct run *run)
{
    if (!run->samples_covered)
        return;
#pragma omp atomic
    work->draws[run->draw].samples_covered += run->samples_covered;
#pragma omp atomic
    work->draws[run->draw].samples_passed += run->samples_passed;
}

GM_INLINE void draw_batches(const struct gm_row *row, uint32_t samples)
{
    const struct gm_pass_work *work = row->work;
    struct run run = {0};
    struct shape shape = {0};
    for (const struct gm_batch *batch = work->batches; batch < work->batches + work->batch_count; batch++) {
        uint32_t bin = row->number - batch->first_row;
        if (bin >= batch->row_count)
            continue;
        const uint16_t *lists = gm_bin_lists(batch);
        for (uint32_t entry = gm_bin_starts(batch)[bin], end = gm_bin_starts(batch)[bin + 1]; entry < end;
             entry++) {
            uint32_t index = batch->first_survivor + lists[entry];
            if (work->primitives[index].draw != run.draw) {
                end_run(work, &run);
                run = (struct run){.draw = work->primitives[index].draw};
            }
            draw_primitive(row, &shape, index, samples, &run);
        }
    }
    end_run(work, &run);
    if (work->needs & GM_NEED_TOUCHES)
        gm_end_touches(row);
    if (work->needs & GM_NEED_UNCULLED)
        gm_find_unculled(row);
    if (work->needs & GM_NEED_VISIBLE)
        gm_find_visible(row, samples);
}

static struct gm_plane_row plane_row(const struct gm_plane *plane, uint32_t cell_y, struct gm_buffer *scratch)
{
    if (!plane)
        return (struct gm_plane_row){0};
    size_t row_samples = (size_t)plane->width_cells * plane->samples * GM_CELL_PIXELS;
    return (struct gm_plane_row){plane->fills + (size_t)cell_y * plane->width_cells,
                                 plane->values.data
                                     ? (int32_t *)plane->values.data + cell_y * row_samples
                                     : gm_buffer_reset(scratch, row_samples * sizeof(int32_t))};
}

void GM_KERNEL(gm_draw_row)(const struct gm_pass_work *work, uint32_t number, struct gm_worker *worker)
{
    uint32_t cell_y = number % work->height_cells;
    struct gm_plane **planes = work->planes + (size_t)(number / work->height_cells) * GM_PLANE_KINDS;
    size_t cells_bytes = work->width_cells * sizeof(struct gm_cell);
    struct gm_row row = {
        .work = work,
        .worker = worker,
        .number = number,
        .cell_y = cell_y,
        .inside_rows = gm_rows_between(0, (int32_t)(work->pass->height_px - 1 - cell_y * GM_CELL_PX)),
        .depth = plane_row(planes[GM_PLANE_DEPTH], cell_y, &worker->values[GM_PLANE_DEPTH]),
        .stencil = plane_row(planes[GM_PLANE_STENCIL], cell_y, &worker->values[GM_PLANE_STENCIL]),
        .depth_scale = planes[GM_PLANE_DEPTH] ? planes[GM_PLANE_DEPTH]->scale : 0,
        .cells = memset(gm_buffer_reset(&worker->cells, cells_bytes), 0, cells_bytes),
    };
    worker->fragments.size_bytes = worker->notes.size_bytes = worker->note_samples.size_bytes = 0;
    if (work->needs & GM_NEED_TOUCHES)
        gm_begin_touches(&row);
    if (work->samples.count == 1)
        draw_batches(&row, 1);
    else
        draw_batches(&row, work->samples.count);
}
