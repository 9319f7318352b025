/* Compression engines behind one interface. An engine decides which surfaces it compresses, the shape of its
 * blocks, and how many bytes a block takes. Blocks keep their place in memory: only traffic shrinks. */
#ifndef GM_COMPRESSION_ENGINE_H
#define GM_COMPRESSION_ENGINE_H

#include "sim/base/key.h"
#include "sim/trace/trace.h"

struct gm_compression_config {
    uint32_t engine; /* 0 is none */
    double ratio;
};

extern const struct gm_key gm_compression_keys[];

/* How one plane of one resource is stored, for the whole trace. */
struct gm_compression_plan {
    const char *refusal; /* why it is never compressed; NULL if it is */
    bool morton; /* the order of the 4x4 blocks in a cell that makes each compression block contiguous */
    uint32_t block_bytes;   /* uncompressed size of a compression block; it divides a cell's */
    uint32_t metadata_bits; /* for each compression block */
    uint32_t expands_for;   /* a bit for each enum gm_role that needs the plane decompressed first */
};

/* Plans every resource of the trace: plans[2 * resource + plane], where plane 1 is separate stencil. */
void gm_compression_plan_all(const struct gm_compression_config *config, const struct gm_trace *trace,
                             struct gm_compression_plan *plans);

#endif
