/* Depth and stencil tests on one cell, for row_kernel.c. A quad is 8x8 pixels, a quarter of a cell. */
#ifndef GM_RASTER_DEPTH_H
#define GM_RASTER_DEPTH_H

#include "sim/raster/cover.h"
#include "sim/raster/plane.h"

#define GM_QUADS 4

GM_INLINE uint32_t gm_quad_blocks(uint32_t quad)
{
    return 0x33U << (2 * (quad & 1) + 4 * (quad & 2));
}

/* The first block of each quad that holds any of `blocks`. */
GM_INLINE uint32_t gm_quads_meeting(uint32_t blocks)
{
    blocks |= blocks >> 1;
    return (blocks | blocks >> 4) & 0x505;
}

/* The cells of one row of a plane. */
struct gm_plane_row {
    int32_t *fills, *values;
};

/* The cell's samples, once a pending clear has been carried out. */
GM_INLINE int32_t *gm_open_cell(struct gm_plane_row row, uint32_t cell_x, uint32_t samples)
{
    int32_t *values = row.values + (size_t)cell_x * samples * GM_CELL_PIXELS, fill = row.fills[cell_x];
    if (fill != GM_CELL_STORED) {
        for (size_t place = 0; place < (size_t)samples * GM_CELL_PIXELS; place += GM_LANES)
            gm_store(values + place, gm_splat(fill));
        row.fills[cell_x] = GM_CELL_STORED;
    }
    return values;
}

GM_INLINE uint32_t gm_compare_lanes(enum gm_compare compare, gm_i32x16 incoming, gm_i32x16 stored)
{
    if (compare == GM_LESS)
        return gm_less(incoming, stored);
    if (compare == GM_LESS_EQUAL)
        return gm_less(stored, incoming) ^ GM_ALL_LANES;
    uint32_t less = gm_less(incoming, stored), greater = gm_less(stored, incoming);
    return (compare & GM_LESS ? less : 0) | (compare & GM_GREATER ? greater : 0) |
           (compare & GM_EQUAL ? (less | greater) ^ GM_ALL_LANES : 0);
}

/* ---- A primitive's depth ---- */

struct gm_depth_plane {
    float dzdx_px, dzdy_px;
    float min_z, max_z; /* among the corners: a sliver's plane may be steep, and is held between them */
    float scale;        /* of the format */
};

/* Keys at whole pixels from a point of depth `origin`. Every step is monotonic, so the keys at a rectangle's
 * corners bound those inside it exactly. */
GM_INLINE gm_i32x16 gm_depth_keys(const struct gm_depth_plane *plane, gm_f32x16 origin, gm_f32x16 x_px,
                                  gm_f32x16 y_px)
{
    gm_f32x16 z = origin + gm_splat_float(plane->dzdx_px) * x_px + gm_splat_float(plane->dzdy_px) * y_px;
    gm_i32x16 bits = gm_min(gm_max((gm_i32x16)z, (gm_i32x16)gm_splat_float(plane->min_z)),
                            (gm_i32x16)gm_splat_float(plane->max_z));
    return plane->scale > 0 ? gm_round((gm_f32x16)bits * gm_splat_float(plane->scale)) : bits;
}

/* Returns the covered pixels that pass, and writes those of them that are `writable`. */
GM_INLINE gm_pixels gm_test_depth(const struct gm_depth_plane *plane, float origin, enum gm_compare compare,
                                  gm_pixels covered, gm_pixels writable, int32_t *restrict values)
{
    static const float block_px[] = {0, 4, 8, 12};
    const gm_f32x16 columns = __builtin_convertvector(GM_LANE_COLUMNS, gm_f32x16);
    const gm_f32x16 rows = __builtin_convertvector(GM_LANE_ROWS, gm_f32x16);
    gm_pixels passed = GM_NO_PIXELS;
    for (uint32_t blocks = gm_nonzero(covered); blocks;) {
        size_t block = gm_take_lane(&blocks);
        gm_i32x16 keys =
            gm_depth_keys(plane, gm_splat_float(origin), columns + gm_splat_float(block_px[block & 3]),
                          rows + gm_splat_float(block_px[block >> 2]));
        gm_i32x16 stored = gm_load(values + block * GM_LANES);
        uint32_t passes = gm_compare_lanes(compare, keys, stored);
        gm_store(values + block * GM_LANES, gm_select(passes & writable[block], keys, stored));
        passed = gm_set_lane(passed, (uint32_t)block, passes);
    }
    return passed & covered;
}

/* ---- Coarse depth ---- */

struct gm_quad_ranges {
    int32_t least[GM_QUADS], greatest[GM_QUADS];
};

/* The keys that a primitive can have in each quad, given its extreme depths among the first pixel's samples.
 */
GM_INLINE struct gm_quad_ranges gm_primitive_ranges(const struct gm_depth_plane *plane, float least,
                                                    float greatest)
{
    static const gm_f32x16 corner_x_px[] = {{0, 8, 0, 8, 7, 15, 7, 15}, {7, 15, 7, 15, 0, 8, 0, 8}};
    static const gm_f32x16 corner_y_px[] = {{0, 0, 8, 8, 7, 7, 15, 15}, {7, 7, 15, 15, 0, 0, 8, 8}};
    gm_i32x16 origins = gm_select(0xf, (gm_i32x16)gm_splat_float(least), (gm_i32x16)gm_splat_float(greatest));
    gm_i32x16 keys = gm_depth_keys(plane, (gm_f32x16)origins, corner_x_px[plane->dzdx_px < 0],
                                   corner_y_px[plane->dzdy_px < 0]);
    struct gm_quad_ranges ranges;
    memcpy(&ranges, &keys, sizeof ranges);
    return ranges;
}

/* Lane by lane, the extremes of the stored keys of a quad. */
struct gm_extremes {
    gm_i32x16 least, greatest;
};

GM_INLINE struct gm_extremes gm_stored_extremes(const int32_t *values, uint32_t quad, uint32_t samples)
{
    static const size_t blocks[] = {0, 1, 4, 5};
    struct gm_extremes extremes = {gm_splat(INT32_MAX), gm_splat(0)};
    values += (size_t)__builtin_ctz(gm_quad_blocks(quad)) * GM_LANES;
    for (size_t sample = 0; sample < samples; sample++)
#pragma GCC unroll 4
        for (size_t block = 0; block < G_N_ELEMENTS(blocks); block++) {
            gm_i32x16 stored = gm_load(values + sample * GM_CELL_PIXELS + blocks[block] * GM_LANES);
            extremes =
                (struct gm_extremes){gm_min(extremes.least, stored), gm_max(extremes.greatest, stored)};
        }
    return extremes;
}

/* Whether any key in the primitive's range for the quad could pass against any in the stored range. */
GM_INLINE bool gm_may_pass(enum gm_compare compare, const struct gm_quad_ranges *ranges, uint32_t quad,
                           struct gm_extremes stored)
{
    gm_i32x16 least = gm_splat(ranges->least[quad]), greatest = gm_splat(ranges->greatest[quad]);
    return ((compare & GM_LESS) && gm_less(least, stored.greatest)) ||
           ((compare & GM_GREATER) && gm_less(stored.least, greatest)) ||
           ((compare & GM_EQUAL) && gm_less(stored.greatest, least) != GM_ALL_LANES &&
            gm_less(greatest, stored.least) != GM_ALL_LANES);
}

/* ---- Stencil ---- */

GM_INLINE gm_pixels gm_test_stencil(const struct gm_stencil_face *face, gm_pixels covered,
                                    const int32_t *values)
{
    gm_pixels passed = GM_NO_PIXELS;
    for (uint32_t blocks = gm_nonzero(covered); blocks;) {
        uint32_t block = gm_take_lane(&blocks);
        gm_i32x16 stored = gm_load(values + (size_t)block * GM_LANES) & gm_splat(face->read_mask);
        passed = gm_set_lane(
            passed, block, gm_compare_lanes(face->test, gm_splat(face->reference & face->read_mask), stored));
    }
    return passed & covered;
}

GM_INLINE gm_i32x16 gm_stencil_result(enum gm_stencil_op op, gm_i32x16 stored, uint8_t reference)
{
    switch (op) {
    case GM_STENCIL_ZERO:
        return gm_splat(0);
    case GM_STENCIL_REPLACE:
        return gm_splat(reference);
    case GM_STENCIL_INCREMENT:
        return gm_min(stored + 1, gm_splat(UINT8_MAX));
    case GM_STENCIL_DECREMENT:
        return gm_max(stored - 1, gm_splat(0));
    case GM_STENCIL_INVERT:
        return ~stored;
    case GM_STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case GM_STENCIL_DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

/* Applies one of the face's operations to `chosen`, and returns the pixels that it wrote. */
static gm_pixels gm_update_stencil(const struct gm_stencil_face *face, enum gm_stencil_op op,
                                   gm_pixels chosen, int32_t *values)
{
    if (op == GM_STENCIL_KEEP || !face->write_mask)
        return GM_NO_PIXELS;
    for (uint32_t blocks = gm_nonzero(chosen); blocks;) {
        size_t block = gm_take_lane(&blocks);
        gm_i32x16 stored = gm_load(values + block * GM_LANES);
        gm_i32x16 changes =
            (gm_stencil_result(op, stored, face->reference) ^ stored) & gm_splat(face->write_mask);
        gm_store(values + block * GM_LANES, gm_select(chosen[block], stored ^ changes, stored));
    }
    return chosen;
}

#endif
