/* Coverage of one cell, for row_kernel.c: exact integer edge functions, and the fill rule.
 *
 * A set of a cell's pixels has a lane for each block, and in it bit (4 * row + column) for each pixel. */
#ifndef GM_RASTER_COVER_H
#define GM_RASTER_COVER_H

#include "sim/raster/outline.h"

typedef gm_u16x16 gm_pixels;

#define GM_NO_PIXELS ((gm_pixels){0})
#define GM_CELL_SUBPIXELS (GM_CELL_PX * GM_SUBPIXELS)

/* Of the pixels in a block, and equally of the blocks in a cell. */
#define GM_LANE_COLUMNS (GM_LANE_NUMBERS & 3)
#define GM_LANE_ROWS (GM_LANE_NUMBERS >> 2)

/* ---- Rectangles ---- */

#define GM_SKIPPED(from, block) CLAMP((from)-4 * (block), 0, 4)
#define GM_COLUMNS(from, block) ((0xf << GM_SKIPPED(from, block) & 0xf) * 0x1111)
#define GM_ROWS(from, block) (0xffffULL << 4 * GM_SKIPPED(from, block) & 0xffff)
#define GM_FOUR(value) value, value, value, value
#define GM_COLUMN_BLOCKS(from) \
    GM_COLUMNS(from, 0), GM_COLUMNS(from, 1), GM_COLUMNS(from, 2), GM_COLUMNS(from, 3)
#define GM_FROM_COLUMN(from)                                                                           \
    {                                                                                                  \
        GM_COLUMN_BLOCKS(from), GM_COLUMN_BLOCKS(from), GM_COLUMN_BLOCKS(from), GM_COLUMN_BLOCKS(from) \
    }
#define GM_FROM_ROW(from)                                                                \
    {                                                                                    \
        GM_FOUR(GM_ROWS(from, 0)), GM_FOUR(GM_ROWS(from, 1)), GM_FOUR(GM_ROWS(from, 2)), \
            GM_FOUR(GM_ROWS(from, 3))                                                    \
    }
#define GM_EACH_START(make)                                                                                 \
    {                                                                                                       \
        make(0), make(1), make(2), make(3), make(4), make(5), make(6), make(7), make(8), make(9), make(10), \
            make(11), make(12), make(13), make(14), make(15), make(16)                                      \
    }

/* The columns, or rows, from `first` to `last`. The range must meet the cell, and may reach outside it. */
GM_INLINE gm_pixels gm_columns_between(int32_t first, int32_t last)
{
    static const gm_pixels from[] = GM_EACH_START(GM_FROM_COLUMN);
    return from[gm_scalar_max(first, 0)] & ~from[gm_scalar_min(last + 1, GM_CELL_PX)];
}

GM_INLINE gm_pixels gm_rows_between(int32_t first, int32_t last)
{
    static const gm_pixels from[] = GM_EACH_START(GM_FROM_ROW);
    return from[gm_scalar_max(first, 0)] & ~from[gm_scalar_min(last + 1, GM_CELL_PX)];
}

/* ---- Triangles ---- */

/* A point, in subpixels, is inside if a * x + b * y + c >= 0 for all three edges. */
struct gm_edges {
    int32_t a[3], b[3];
    int64_t c[3];
};

/* Of the triangle of corners 0, `second` and the next. */
GM_INLINE struct gm_edges gm_fan_edges(const struct gm_outline *outline, uint32_t second, bool clockwise,
                                       bool bottom_edge_rule)
{
    const struct gm_corner *corners = outline->corners;
    const int32_t x[] = {gm_snap(corners[0].x), gm_snap(corners[second].x), gm_snap(corners[second + 1].x)};
    const int32_t y[] = {gm_snap(corners[0].y), gm_snap(corners[second].y), gm_snap(corners[second + 1].y)};
    int32_t sign = 2 * clockwise - 1;
    struct gm_edges edges;
#pragma GCC unroll 3
    for (uint32_t from = 0; from < 3; from++) {
        uint32_t to = (from + 1) % 3;
        int32_t a = sign * (y[from] - y[to]), b = sign * (x[to] - x[from]);
        bool owns_ties =
            2 * a + ((b > 0) != bottom_edge_rule) > 0; /* a left edge, or the flat one that the rule names */
        edges.a[from] = a;
        edges.b[from] = b;
        edges.c[from] = owns_ties - 1 - (int64_t)a * x[from] - (int64_t)b * y[from];
    }
    return edges;
}

/* Those of `allowed` that are inside, where the sample of the cell's first pixel lies at (x, y).
 *
 * Whole pixels change an edge function by multiples of 256, so its low bits never affect the sign, and the
 * rest fits 32 bits wherever the edge passes near the cell. */
GM_INLINE gm_pixels gm_cover(const struct gm_edges *edges, int32_t x, int32_t y, gm_pixels allowed)
{
    gm_i32x16 steps[3], some_outside = gm_splat(0), all_outside = gm_splat(0);
    int32_t origins[3][GM_LANES];
#pragma GCC unroll 3
    for (uint32_t edge = 0; edge < 3; edge++) {
        int32_t a = edges->a[edge], b = edges->b[edge];
        int64_t exact = (edges->c[edge] + (int64_t)a * x + (int64_t)b * y) >> GM_SUBPIXEL_BITS;
        exact = MIN(exact, 1 << 30);
        steps[edge] = gm_splat(a) * GM_LANE_COLUMNS + gm_splat(b) * GM_LANE_ROWS;
        gm_i32x16 origin = gm_splat((int32_t)MAX(exact, -(1 << 30))) + steps[edge] * GM_BLOCK_PX;
        gm_store(origins[edge], origin);
        int32_t rise = 3 * (MAX(a, 0) + MAX(b, 0));
        all_outside |= origin + gm_splat(rise);
        some_outside |= origin + gm_splat(3 * (a + b) - rise);
    }
    uint32_t not_whole = gm_negative(some_outside);
    gm_pixels inside = ~gm_fill_lanes(not_whole);
    for (uint32_t blocks = not_whole & ~gm_negative(all_outside) & gm_nonzero(allowed); blocks;) {
        uint32_t block = gm_take_lane(&blocks);
        uint32_t outside =
            gm_negative((steps[0] + gm_splat(origins[0][block])) | (steps[1] + gm_splat(origins[1][block])) |
                        (steps[2] + gm_splat(origins[2][block])));
        inside = gm_set_lane(inside, block, ~outside);
    }
    return inside & allowed;
}

/* Narrows [*first_px, *last_px] to the columns that the outline can reach in the cell row at `top_px`. */
GM_INLINE void gm_narrow_span(const struct gm_outline *outline, int32_t top_px, int32_t *first_px,
                              int32_t *last_px)
{
    float top = (float)(top_px * GM_SUBPIXELS - 1), bottom = top + GM_CELL_SUBPIXELS + 2;
    float left = GM_GUARD_MAX_PX * GM_SUBPIXELS, right = GM_GUARD_MIN_PX * GM_SUBPIXELS;
    for (uint32_t corner = 0, before = outline->count - 1; corner < outline->count; before = corner++) {
        struct gm_corner from = outline->corners[before], to = outline->corners[corner];
        if (MAX(from.y, to.y) < top || MIN(from.y, to.y) > bottom)
            continue;
        float slope = from.y == to.y ? 0 : (to.x - from.x) / (to.y - from.y);
        float from_x = from.x + (CLAMP(from.y, top, bottom) - from.y) * slope;
        float to_x = to.x + (CLAMP(to.y, top, bottom) - to.y) * slope;
        left = MIN(left, MIN(from_x, to_x));
        right = MAX(right, MAX(from_x, to_x));
    }
    /* A pixel of margin outweighs all rounding. */
    *first_px = gm_scalar_max(*first_px, (gm_snap(left) >> GM_SUBPIXEL_BITS) - 1);
    *last_px = gm_scalar_min(*last_px, (gm_snap(right) >> GM_SUBPIXEL_BITS) + 1);
}

/* ---- Discard ---- */

#define GM_CLUMP_BITS 3     /* clumps are 8x8 pixels, */
#define GM_CLUMP_SHIFT_PX 2 /* and lie across blocks, as the holes in a texture would */

/* The pixels of `blocks` that are not discarded. Clumps are numbered by Roberts' R2 sequence, which keeps the
 * discarded share close to the stated one even over a small area. */
GM_INLINE gm_pixels gm_kept(uint32_t discard_below, uint32_t seed, int32_t x_px, int32_t y_px,
                            uint32_t blocks)
{
    gm_pixels kept = GM_NO_PIXELS;
    while (blocks) {
        uint32_t block = gm_take_lane(&blocks);
        gm_i32x16 x =
            GM_LANE_COLUMNS + gm_splat(x_px + GM_CLUMP_SHIFT_PX + GM_BLOCK_PX * (int32_t)(block & 3));
        gm_i32x16 y = GM_LANE_ROWS + gm_splat(y_px + GM_CLUMP_SHIFT_PX + GM_BLOCK_PX * (int32_t)(block >> 2));
        gm_u32x16 number = (gm_u32x16)(x >> GM_CLUMP_BITS) * 0xc13fa9a9U +
                           (gm_u32x16)(y >> GM_CLUMP_BITS) * 0x91e10da5U + (gm_u32x16)gm_splat((int32_t)seed);
        kept = gm_set_lane(kept, block,
                           gm_less(gm_splat((int32_t)(discard_below - 1)), (gm_i32x16)(number >> 1)));
    }
    return kept;
}

#endif
