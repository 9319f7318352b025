/* UBWC-like: blocks of 256 B that are four pixels high (16x4 at 4 B a pixel, 8x4 at 8, 4x4 at 16), with a
 * flag byte each. Samples count into the pixel's size. */
#include "models/compression/scheme.h"

static void shape(G_GNUC_UNUSED const struct gm_compression_config *config, const struct gm_format *format,
                  G_GNUC_UNUSED uint32_t pixel_bytes, struct gm_compression_plan *plan)
{
    if (format->element_bytes == 1)
        plan->refusal = "8-bit format";
    else if (format->numeric == GM_SNORM || format->numeric == GM_SHARED_EXPONENT)
        plan->refusal = "snorm or shared-exponent format";
    plan->block_bytes = 256;
    plan->metadata_bits = 8;
}

const struct gm_scheme gm_scheme_ubwc = {
    .name = "ubwc",
    .refuses = GM_BREAKS_ALL_ENGINES | GM_BREAKS(STORAGE) | GM_BREAKS(MUTABLE_FORMAT) | GM_BREAKS(FEEDBACK) |
               GM_BREAKS(REINTERPRETED) | GM_BREAKS(VOLUME) | GM_BREAKS(STENCIL_PLANE),
    .expands = GM_BREAKS(READBACK) | GM_BREAKS(CROSS_GPU),
    .max_pixel_bits = 128,
    .shape = shape,
};
