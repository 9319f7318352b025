/* Texture footprints: which texels the shaded blocks of a fragment read. */
#ifndef GM_RASTER_FOOTPRINT_H
#define GM_RASTER_FOOTPRINT_H

#include "sim/raster/raster.h"

/* Texels [x0, x1) x [y0, y1) of one mip and layer. Never empty, and inside the mip. */
struct gm_texel_rect {
    uint16_t x0, y0, x1, y1;
    uint16_t mip, layer;
};

#define GM_MAX_SAMPLED_FRAGMENTS 64
#define GM_MAX_TEXEL_RECTS 4096

/* Remembers the last fragments' coordinates, which the draw's other bindings share. Each thread needs its
 * own. */
struct gm_sampler;

struct gm_sampler *gm_sampler_new(const struct gm_trace *trace, const struct gm_pass *pass,
                                  const struct gm_raster_pass *raster);
void gm_sampler_free(struct gm_sampler *sampler);

/* The texels that `binding`, an image binding of the fragments' draw, reads for the given blocks of one cell.
 * `fragments` are `count` fragments of that cell and draw, at most GM_MAX_SAMPLED_FRAGMENTS, and `blocks` the
 * mask to shade of each; rectangles that overlap or adjoin may be merged. Returns how many rectangles it
 * wrote. */
uint32_t gm_footprint(struct gm_sampler *sampler, const struct gm_binding *binding,
                      const struct gm_fragment *const *fragments, const uint16_t *blocks, uint32_t count,
                      struct gm_texel_rect rects[GM_MAX_TEXEL_RECTS]);

#endif
