/* From vertices to the primitives that each row of cells has to draw. */
#include "sim/raster/outline.h"
#include "sim/raster/work.h"

#include <float.h>

/* The same steps in the same precision as project() in outline.c. */
void GM_KERNEL(gm_transform_vertices)(const struct gm_draw_state *state, uint32_t first, uint32_t end)
{
    const float *restrict positions = state->draw->mesh->positions;
    struct gm_corner *restrict corners = state->corners;
    const float scale_x = state->scale[0], scale_y = state->scale[1], scale_z = state->scale[2];
    const float offset_x = state->offset[0], offset_y = state->offset[1], offset_z = state->offset[2];
    const float near_z = state->draw->clip_negative_z ? -1 : 0;
    const uint32_t outcode_mask = state->outcode_mask;

#pragma omp simd simdlen(GM_PART_LANES)
    for (size_t vertex = first; vertex < end; vertex++) {
        float x = positions[4 * vertex], y = positions[4 * vertex + 1], z = positions[4 * vertex + 2];
        float w = positions[4 * vertex + 3], reciprocal = 1 / w;
        float x_px = x * reciprocal * scale_x + offset_x, y_px = y * reciprocal * scale_y + offset_y;
        int guarded = (w >= FLT_MIN) & (x_px >= GM_GUARD_MIN_PX) & (x_px <= GM_GUARD_MAX_PX) &
                      (y_px >= GM_GUARD_MIN_PX) & (y_px <= GM_GUARD_MAX_PX);
        int finite = x * 0 + y * 0 + z * 0 + w * 0 == 0;
        int outcode = (x < -w) | (x > w) << 1 | (y < -w) << 2 | (y > w) << 3 |
                      (z < near_z * w) * GM_OUT_NEAR | (z > w) * GM_OUT_FAR | (guarded ^ 1) * GM_OUT_GUARD |
                      (finite ^ 1) * GM_OUT_NOT_FINITE;
        corners[vertex].x = x_px * GM_SUBPIXELS;
        corners[vertex].y = y_px * GM_SUBPIXELS;
        corners[vertex].z = z * reciprocal * scale_z + offset_z;
        corners[vertex].outcode = (uint32_t)outcode & outcode_mask;
    }
}

/* Fills in the bounds, and says whether the primitive faces the right way and they hold a sample. */
GM_INLINE bool survives(const struct gm_draw_state *state, const struct gm_sample_pattern *samples,
                        const struct gm_outline *outline, uint32_t count, struct gm_primitive *primitive)
{
    int32_t min_x = INT32_MAX, min_y = INT32_MAX, max_x = INT32_MIN, max_y = INT32_MIN;
#pragma GCC unroll 3
    for (uint32_t corner = 0; corner < count; corner++) {
        int32_t x = gm_snap(outline->corners[corner].x), y = gm_snap(outline->corners[corner].y);
        min_x = MIN(min_x, x);
        min_y = MIN(min_y, y);
        max_x = MAX(max_x, x);
        max_y = MAX(max_y, y);
    }
    int32_t round_up = GM_SUBPIXELS - 1 - samples->max_offset;
    min_x = gm_scalar_max((min_x + round_up) >> GM_SUBPIXEL_BITS, state->min_x_px);
    min_y = gm_scalar_max((min_y + round_up) >> GM_SUBPIXEL_BITS, state->min_y_px);
    max_x = gm_scalar_min((max_x - samples->min_offset) >> GM_SUBPIXEL_BITS, state->max_x_px);
    max_y = gm_scalar_min((max_y - samples->min_offset) >> GM_SUBPIXEL_BITS, state->max_y_px);
    primitive->min_x_px = (uint16_t)min_x;
    primitive->min_y_px = (uint16_t)min_y;
    primitive->max_x_px = (uint16_t)max_x;
    primitive->max_y_px = (uint16_t)max_y;

    int64_t area = count == 3 ? gm_fan_area(outline, 1) : gm_outline_area(outline);
    int faces = ((area > 0) & !state->culls_clockwise) | ((area < 0) & !state->culls_anticlockwise);
    return faces & (min_x <= max_x) & (min_y <= max_y);
}

/* Appends the survivors among primitives [first, end) of a draw, and returns where they end. */
static struct gm_primitive *cull(const struct gm_pass_work *work, uint32_t draw, uint32_t first, uint32_t end,
                                 struct gm_primitive *restrict out)
{
    const struct gm_draw_state *state = &work->states[draw];
    struct gm_strip strip = {0};
    for (uint32_t number = first; number < end; number++) {
        struct gm_outline outline;
        if (!gm_outline_of(state, number, work->samples.count > 1, &strip, &outline))
            continue;
        out->draw = draw;
        out->number = number;
        out += outline.count == 3 ? survives(state, &work->samples, &outline, 3, out)
                                  : survives(state, &work->samples, &outline, outline.count, out);
    }
    return out;
}

struct rows {
    uint32_t first, last;
};

GM_INLINE struct rows rows_of(const struct gm_pass_work *work, const struct gm_primitive *primitive)
{
    uint32_t top = work->states[primitive->draw].layer * work->height_cells;
    return (struct rows){top + primitive->min_y_px / GM_CELL_PX, top + primitive->max_y_px / GM_CELL_PX};
}

/* Returns how many entries the batch's lists will have. */
static size_t measure(const struct gm_pass_work *work, struct gm_batch *batch,
                      const struct gm_primitive *primitives)
{
    struct rows all = {UINT32_MAX, 0};
    size_t entries = 0, cells = 0;
    for (const struct gm_primitive *primitive = primitives; primitive < primitives + batch->survivor_count;
         primitive++) {
        struct rows rows = rows_of(work, primitive);
        size_t height = rows.last - rows.first + 1;
        all = (struct rows){MIN(all.first, rows.first), MAX(all.last, rows.last)};
        entries += height;
        cells += height * (size_t)(primitive->max_x_px / GM_CELL_PX - primitive->min_x_px / GM_CELL_PX + 1);
    }
    batch->first_row = all.first;
    batch->row_count = all.last - all.first + 1;
    batch->bounded_cells = cells;
    return entries;
}

/* A counting sort by row, filled from the back so that each row's end becomes its start. */
static void bin(const struct gm_pass_work *work, struct gm_batch *batch,
                const struct gm_primitive *primitives, struct gm_worker *worker)
{
    size_t entries = measure(work, batch, primitives),
           starts_bytes = (batch->row_count + 1) * sizeof(uint32_t);
    batch->bins_offset_bytes = worker->bins.size_bytes;
    gm_buffer_append(&worker->bins, starts_bytes + (entries + entries % 2) * sizeof(uint16_t));
    uint32_t *restrict starts = memset(gm_bin_starts(batch), 0, starts_bytes);
    uint16_t *restrict lists = gm_bin_lists(batch);
    uint32_t first_row = batch->first_row;

    for (uint32_t place = 0; place < batch->survivor_count; place++) {
        struct rows rows = rows_of(work, &primitives[place]);
        starts[rows.first - first_row]++;
        starts[rows.last + 1 - first_row]--;
    }
    for (uint32_t row = 0, in_row = 0, total = 0; row <= batch->row_count; row++) {
        in_row += starts[row];
        total += in_row;
        starts[row] = total;
    }
    for (uint32_t place = batch->survivor_count; place--;) {
        struct rows rows = rows_of(work, &primitives[place]);
        for (uint32_t row = rows.first; row <= rows.last; row++)
            lists[--starts[row - first_row]] = (uint16_t)place;
    }
}

void GM_KERNEL(gm_set_up_batch)(const struct gm_pass_work *work, struct gm_batch *batch,
                                struct gm_worker *worker)
{
    struct gm_primitive *primitives = gm_buffer_room(&worker->primitives, batch->count * sizeof *primitives);
    struct gm_primitive *end = primitives;
    for (uint32_t draw = batch->draw, first = batch->first, left = batch->count; left; draw++, first = 0) {
        uint32_t count = MIN(left, work->states[draw].submitted_count - first);
        struct gm_primitive *start = end;
        end = cull(work, draw, first, first + count, start);
        left -= count;
#pragma omp atomic
        work->draws[draw].survivor_count += (uint32_t)(end - start);
    }
    batch->worker = worker;
    batch->primitives_offset_bytes = worker->primitives.size_bytes;
    batch->survivor_count = (uint32_t)(end - primitives);
    worker->primitives.size_bytes += batch->survivor_count * sizeof *primitives;
    if (batch->survivor_count)
        bin(work, batch, primitives, worker);
}
