/* Outlines: any primitive as a convex polygon in the window, inside the guard band. */
#ifndef GM_RASTER_OUTLINE_H
#define GM_RASTER_OUTLINE_H

#include "sim/base/simd.h"
#include "sim/raster/state.h"

#include <math.h>

/* A triangle gains at most one corner from each of seven clip planes. */
#define GM_MAX_CORNERS 10

struct gm_outline {
    uint32_t count;
    struct gm_corner corners[GM_MAX_CORNERS];
};

/* For rects, points, lines, and triangles that need clipping. False if nothing is left. */
bool gm_build_outline(const struct gm_draw_state *state, uint32_t number, bool multisampled,
                      struct gm_outline *outline);

/* Turns a primitive's number into its place in its instance, and returns the first of that instance's
 * vertices among the mesh's positions. */
GM_INLINE size_t gm_split_number(const struct gm_mesh *mesh, uint32_t *number)
{
    if (G_LIKELY(*number < mesh->primitive_count))
        return 0;
    size_t instance = *number / mesh->primitive_count;
    *number %= mesh->primitive_count;
    return instance < mesh->instance_count ? instance * mesh->vertex_count : 0;
}

GM_INLINE struct gm_corner gm_corner_at(float x_px, float y_px, float z)
{
    x_px = x_px > GM_GUARD_MIN_PX ? x_px : GM_GUARD_MIN_PX;
    y_px = y_px > GM_GUARD_MIN_PX ? y_px : GM_GUARD_MIN_PX;
    return (struct gm_corner){MIN(x_px, GM_GUARD_MAX_PX) * GM_SUBPIXELS,
                              MIN(y_px, GM_GUARD_MAX_PX) * GM_SUBPIXELS, z, 0};
}

GM_INLINE int32_t gm_snap(float subpixels)
{
    return (int32_t)lrintf(subpixels);
}

GM_INLINE bool gm_generated_outline(const struct gm_draw_state *state, uint32_t number,
                                    struct gm_strip *strip, struct gm_outline *outline)
{
    struct gm_generated triangle;
    if (G_UNLIKELY(number >= state->primitive_count))
        number %= state->primitive_count;
    if (!gm_generate(&state->generator, number, strip, &triangle))
        return false;
    outline->count = 3;
    for (uint32_t corner = 0; corner < 3; corner++)
        outline->corners[corner] = gm_corner_at(triangle.x_px[corner], triangle.y_px[corner], triangle.z);
    return true;
}

/* False if the primitive is out of view. `strip` is the generator's memory. */
GM_INLINE bool gm_outline_of(const struct gm_draw_state *state, uint32_t number, bool multisampled,
                             struct gm_strip *strip, struct gm_outline *outline)
{
    if (state->draw->shape == GM_SHAPE_TRIANGLES)
        return gm_generated_outline(state, number, strip, outline);
    if (state->has_faces) {
        uint32_t place = number;
        const struct gm_corner *corners = state->corners + gm_split_number(state->draw->mesh, &place);
        const uint32_t *indices = state->draw->mesh->indices + (size_t)3 * place;
        struct gm_corner first = corners[indices[0]], second = corners[indices[1]],
                         third = corners[indices[2]];
        if (first.outcode & second.outcode & third.outcode & GM_OUT_OF_VIEW)
            return false;
        if (G_LIKELY(!((first.outcode | second.outcode | third.outcode) & GM_OUT_NEEDS_CLIP))) {
            outline->count = 3;
            outline->corners[0] = first;
            outline->corners[1] = second;
            outline->corners[2] = third;
            return true;
        }
    }
    return gm_build_outline(state, number, multisampled, outline);
}

/* Twice the area of the snapped triangle of corners 0, `second` and the next; positive if it is clockwise. */
GM_INLINE int64_t gm_fan_area(const struct gm_outline *outline, uint32_t second)
{
    const struct gm_corner *corners = outline->corners;
    int64_t x = gm_snap(corners[0].x), y = gm_snap(corners[0].y);
    return (gm_snap(corners[second].x) - x) * (gm_snap(corners[second + 1].y) - y) -
           (gm_snap(corners[second + 1].x) - x) * (gm_snap(corners[second].y) - y);
}

GM_INLINE int64_t gm_outline_area(const struct gm_outline *outline)
{
    int64_t area = gm_fan_area(outline, 1);
    for (uint32_t second = 2; second + 1 < outline->count; second++)
        area += gm_fan_area(outline, second);
    return area;
}

#endif
