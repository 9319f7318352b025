/* The table of pixel formats. */
#ifndef GM_BASE_FORMAT_H
#define GM_BASE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum gm_numeric { GM_UNORM, GM_SNORM, GM_UINT, GM_SINT, GM_FLOAT, GM_SRGB, GM_SHARED_EXPONENT };

/* An element is a pixel, or one block of a block-compressed format. */
struct gm_format {
    const char *name; /* the short name */
    uint8_t element_width_px, element_height_px;
    uint8_t element_bytes;       /* of the first plane */
    uint8_t stencil_plane_bytes; /* 1 where stencil has a plane of its own beside depth (d32fs8), else 0 */
    uint8_t depth_bits, stencil_bits;
    uint8_t channel_bits[4]; /* from the lowest bits up, 0 after the last; all 0 if block-compressed */
    enum gm_numeric numeric;
};

/* By its short, Vulkan, DXGI, Metal or Unity name, in any letter case. NULL if unknown. */
const struct gm_format *gm_format_find(const char *name);

/* Each format, NULL past the last. */
const struct gm_format *gm_format_at(uint32_t index);

static inline bool gm_format_is_block_compressed(const struct gm_format *format)
{
    return format->element_width_px > 1;
}

static inline bool gm_format_is_depth_stencil(const struct gm_format *format)
{
    return format->depth_bits || format->stencil_bits;
}

#endif
