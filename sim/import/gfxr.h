/* The parts of the reader of GFXReconstruct's JSON lines. They list every Vulkan call but no geometry, pixels
 * or shader text, so draws are statistical and all that shaders touch is estimated. */
#ifndef GM_IMPORT_GFXR_H
#define GM_IMPORT_GFXR_H

#include "sim/import/vulkan.h"

/* What is bound while one primary command buffer runs. */
struct gm_bound {
    json_t *state;       /* by the argument names of the calls that set it */
    json_t *pipeline[2]; /* graphics, then compute */
    json_t *sets[2];     /* by set number */
};

struct gm_gfxr {
    struct gm_builder builder;
    struct gm_vulkan vulkan; /* its `infos` also hold pipelines, layouts and templates */
    GHashTable *recordings;  /* each command buffer's calls */
    GHashTable *sets;        /* each descriptor set's descriptors, by "binding/element" */
    GHashTable *mapped;      /* the memory that the program ever maps */
    struct gm_bound bound;
    GPtrArray *labels; /* the open debug labels */
    uint32_t frame, first_frame, last_frame;
    uint64_t steps; /* of command buffers, which can be submitted many times */
};

struct gm_gfxr_call {
    const char *name; /* as gm_vulkan_is takes it */
    void (*run)(struct gm_gfxr *reader, const json_t *args);
};

extern const struct gm_gfxr_call gm_gfxr_descriptor_calls[], gm_gfxr_draw_calls[];

enum { GM_GRAPHICS, GM_COMPUTE };

static inline uint32_t gm_bind_point(const json_t *args)
{
    return !g_str_has_suffix(gm_fact_text(args, "pipelineBindPoint"), "GRAPHICS");
}

/* What the bound descriptor sets let the bound pipeline touch. */
struct gm_accesses gm_bound_accesses(struct gm_gfxr *reader, uint32_t bind_point, enum gm_at at);

/* Takes the arguments of a vkCmdSet call. */
void gm_set_dynamic_state(struct gm_gfxr *reader, const json_t *args);

/* Once a pass's draws are known, shares its area out among them. */
void gm_guess_coverage(struct gm_pass *pass);

#endif
