/* The seeded generator: a statistical draw as real triangles.
 *
 * The draw covers one rectangle of its viewport with layers. A layer is a jittered grid of flat patches, and
 * a patch is a stack of triangle strips. They meet along straight lines, so each layer covers each sample
 * once. Any triangle can be computed from its number, and none is stored. */
#ifndef GM_TRACE_GENERATOR_H
#define GM_TRACE_GENERATOR_H

#include "sim/trace/trace.h"

struct gm_generator {
    struct gm_statistics keys;
    uint32_t seed;
    uint32_t live_count; /* triangles that are not culled */
    uint32_t layer_count;
    uint32_t whole_layers, whole_triangles; /* one more layer may cover only `part` */
    struct gm_rect region, part;            /* triangles may reach outside the region; it scissors them */
    double part_share;                      /* of the region */
};

/* Remembers the last strip, which makes neighbouring numbers cheap. Zero it for each generator. */
struct gm_strip {
    uint32_t first_number, number_count; /* the triangles that it serves */
    uint32_t first_place, length; /* the place in the strip of the first; length 0 if they are culled */
    uint32_t layer, seed;
    float left_px, right_px, y_px[2], z;
    float step_px[2]; /* between vertices, along the top and the bottom */
};

struct gm_generated {
    float x_px[3], y_px[3], z;
};

struct gm_generator gm_generator_of(const struct gm_draw *draw);

/* Moves `strip` to the one that holds triangle `number`. */
void gm_generator_seek(const struct gm_generator *generator, uint32_t number, struct gm_strip *strip);

/* Writes the indices of triangles [first, end) at their place in `indices`. Together the draw's triangles use
 * every vertex, in order, and only reach back as far as the row before in a mesh would. */
void gm_generate_indices(uint32_t triangle_count, uint32_t vertex_count, uint32_t first, uint32_t end,
                         uint32_t *indices);

/* A random number that depends only on its arguments, so that threads need share no state. */
static inline uint32_t gm_hash(uint32_t seed, uint32_t value)
{
    uint64_t bits = ((uint64_t)seed << 32 | value) * 0x9e3779b97f4a7c15U + 0x632be59bd9b4e019U;
    return (uint32_t)((bits ^ bits >> 32) * 0xd6e8feb86659fd93U >> 32);
}

/* In [0, 1). */
static inline float gm_hash_share(uint32_t seed, uint32_t value)
{
    return (float)(int32_t)(gm_hash(seed, value) >> 8) * 0x1p-24F;
}

/* Border `index` of `count` about equal parts of [from, to], each `step` long. */
static inline float gm_jittered_border(float from, float to, float step, uint32_t index, uint32_t count,
                                       uint32_t seed)
{
    float inner = from + ((float)(int32_t)index + 0.6F * gm_hash_share(seed, index) - 0.3F) * step;
    return index == 0 ? from : index >= count ? to : inner;
}

static inline bool gm_strip_holds(const struct gm_strip *strip, uint32_t number)
{
    return number - strip->first_number < strip->number_count;
}

/* False if the triangle is one of the culled. */
static inline bool gm_generate(const struct gm_generator *generator, uint32_t number, struct gm_strip *strip,
                               struct gm_generated *triangle)
{
    if (!gm_strip_holds(strip, number))
        gm_generator_seek(generator, number, strip);
    if (!strip->length)
        return false;
    uint32_t place = strip->first_place + number - strip->first_number;
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = place + corner, side = vertex & 1;
        triangle->x_px[corner] =
            gm_jittered_border(strip->left_px, strip->right_px, strip->step_px[side], vertex / 2,
                               (strip->length + 1 - side) / 2, strip->seed + side);
        triangle->y_px[corner] = strip->y_px[side];
    }
    triangle->z = strip->z;
    return true;
}

#endif
