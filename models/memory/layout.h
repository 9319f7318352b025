/* Where every resource lies in memory.
 *
 * A tiled image is rows of cells, each of sixteen contiguous blocks. A block is 4x4 pixels with all their
 * samples; in a block-compressed format it is the 64 bytes of elements that lie nearest to a square. */
#ifndef GM_MEMORY_LAYOUT_H
#define GM_MEMORY_LAYOUT_H

#include "models/compression/engine.h"
#include "models/memory/stream.h"
#include "sim/base/integers.h"

/* One mip of one plane. Its layers follow each other, each starting on a chunk. */
struct gm_image {
    uint64_t address, layer_bytes;
    uint32_t width_px, height_px, layers;
    uint32_t width_cells, height_cells;
    uint32_t block_width_px, block_height_px, block_bytes;
    uint32_t element_width_px, element_height_px;
    uint32_t element_bytes; /* with all samples */
    uint32_t row_bytes;     /* of a linear image; 0 if tiled */
    bool morton;            /* blocks lie in Z order within their cell, and not row by row */
};

/* One plane of a resource, or a buffer. */
struct gm_surface {
    uint32_t resource, plane;
    uint64_t address, size_bytes; /* whole chunks; size 0 where the resource has no such plane */
    struct gm_compression_plan compression;
    uint64_t metadata_address, metadata_bytes;
    struct gm_image *mips; /* NULL for a buffer */
};

/* Memory that the trace does not name. In the ledger, these follow its resources. */
enum gm_scratch {
    GM_SCRATCH_GEOMETRY,   /* vertices and indices of draws without buffers */
    GM_SCRATCH_PARAMETERS, /* what binning writes */
    GM_SCRATCH_COUNT,
};

struct gm_layout {
    const struct gm_trace *trace;
    struct gm_surface *surfaces; /* [2 * resource + plane] */
    uint64_t end_address; /* surfaces and their metadata lie below; unnamed memory is never compressed */
};

struct gm_layout *gm_layout_new(const struct gm_trace *trace, const struct gm_compression_config *compression,
                                bool linear);
void gm_layout_free(struct gm_layout *layout);

static inline const struct gm_surface *gm_layout_surface(const struct gm_layout *layout, uint32_t resource,
                                                         uint32_t plane)
{
    return &layout->surfaces[2 * (size_t)resource + plane];
}

/* The fewest bytes that are both whole chunks and whole compression blocks. Each layer is a multiple of it.
 */
static inline uint64_t gm_surface_unit_bytes(const struct gm_surface *surface)
{
    uint64_t bytes = surface->compression.refusal ? 1 : surface->compression.block_bytes;
    while (bytes % GM_CHUNK_BYTES)
        bytes *= 2;
    return bytes;
}

static inline uint32_t gm_cell_bytes(const struct gm_image *image)
{
    return 16 * image->block_bytes;
}

/* Of a tiled image. */
static inline uint64_t gm_cell_address(const struct gm_image *image, uint32_t layer, uint32_t x, uint32_t y)
{
    return image->address + layer * image->layer_bytes +
           ((uint64_t)y * image->width_cells + x) * gm_cell_bytes(image);
}

/* The place in its cell of the block at bit `block` of a block mask. */
static inline uint32_t gm_block_place(const struct gm_image *image, uint32_t block)
{
    return image->morton ? (block & 9) | (block & 2) << 1 | (block & 4) >> 1 : block;
}

#endif
