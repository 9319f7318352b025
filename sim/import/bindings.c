/* What each shader of a draw or dispatch reads and writes, and how well that is known. */
#include "sim/import/renderdoc.h"

/* What a geometry stage is guessed to read from a buffer for each vertex: one 4x4 matrix. */
enum { BYTES_PER_VERTEX_GUESS = 64 };
enum { COMPONENT_X = 1, COMPONENT_W = 8 };

static const struct gm_shader *analysis_of(struct gm_renderdoc *reader, const json_t *record)
{
    struct gm_shader *shader = g_hash_table_lookup(reader->shaders, record);
    if (!shader) {
        shader = g_new(struct gm_shader, 1);
        gm_analyse_shader(record, shader);
        g_hash_table_insert(reader->shaders, (void *)record, shader);
    }
    return shader;
}

static void set_sampler(struct gm_binding *binding, const struct gm_resource *image, const json_t *bound)
{
    const char *wrap = gm_fact_text(bound, "addressU|addressS"), *mip_filter = gm_fact_text(bound, "mip");
    binding->wrap = strstr(wrap, "Clamp")    ? GM_WRAP_CLAMP
                    : strstr(wrap, "Mirror") ? GM_WRAP_MIRROR
                                             : GM_WRAP_REPEAT;
    uint32_t first = (uint32_t)CLAMP(gm_fact_i32(bound, "mipLevel|firstMip"), 0, (int32_t)image->mips - 1);
    uint32_t count = gm_fact_u32(bound, "numMips");
    count = count ? MIN(count, image->mips - first) : image->mips - first;
    if (g_str_equal(mip_filter, "NoFilter"))
        count = 1;
    else if (gm_fact(bound, "maxLOD"))
        count = MIN(count, (uint32_t)CLAMP(gm_fact_real(bound, "maxLOD") + 1.5, 1, 32));
    binding->first_mip = first;
    binding->mip_count = count;
    if (g_str_equal(gm_fact_text(bound, "minify"), "Point"))
        binding->filter = GM_FILTER_NEAREST;
    else if (count > 1 && !g_str_equal(mip_filter, "Point"))
        binding->filter = GM_FILTER_TRILINEAR;
}

static bool reinterprets(const struct gm_format *view, const struct gm_format *image)
{
    return view && view != image && !gm_format_is_depth_stencil(image) &&
           view->element_bytes == image->element_bytes && view->element_width_px == image->element_width_px &&
           (memcmp(view->channel_bits, image->channel_bits, sizeof view->channel_bits) ||
            (view->numeric != image->numeric && view->numeric != GM_SRGB && image->numeric != GM_SRGB));
}

/* An estimated access to all that is bound. `resource` is GM_NONE if nothing is. */
static struct gm_binding bind(struct gm_renderdoc *reader, const json_t *bound, enum gm_at at)
{
    struct gm_builder *builder = &reader->builder;
    uint32_t index = gm_use_object(builder, gm_fact_u64(bound, GM_VIEW_RESOURCE));
    if (index == GM_NONE)
        return (struct gm_binding){.resource = GM_NONE};
    const struct gm_resource *resource = &builder->trace->resources[index];
    if (!resource->format)
        return gm_buffer_binding(builder, gm_fact_u64(bound, GM_VIEW_RESOURCE),
                                 gm_fact_u64(bound, "byteOffset"), gm_fact_u64(bound, "byteSize"));
    const struct gm_format *view = gm_stored_format(gm_fact_text(bound, "viewFormat.name|format.name"));
    struct gm_binding binding = gm_default_binding(builder->trace, index, at);
    binding.estimated = true;
    binding.format = reinterprets(view, resource->format) ? view : NULL;
    set_sampler(&binding, resource, bound);
    /* OpenGL samples whole textures, whatever count of slices RenderDoc leaves in the view. */
    if (reader->api != GM_API_OPENGL && gm_fact_u32(bound, "numSlices") == 1 && resource->layers > 1 &&
        !resource->volume)
        binding.layer = MIN(gm_fact_u32(bound, "firstSlice"), resource->layers - 1);
    return binding;
}

static uint32_t uv_set_for(struct gm_uv_sources *sources, struct gm_uv_source source)
{
    for (uint32_t set = 0; set < sources->count; set++)
        if (sources->items[set].input == source.input &&
            sources->items[set].first_component == source.first_component &&
            sources->items[set].projective == source.projective)
            return set;
    if (sources->count == GM_MAX_UV_SOURCES)
        return GM_NONE;
    sources->items[sources->count] = source;
    return sources->count++;
}

/* Decides where a fragment samples an image. Coordinates that are only shifted from a known one, as a blur's
 * are, read the same texels but for a border. */
static void locate(const struct gm_builder *builder, const struct gm_shader_access *access,
                   struct gm_binding *binding, struct gm_uv_sources *sources)
{
    const struct gm_origin *from = &access->coordinates;
    const struct gm_resource *image = &builder->trace->resources[binding->resource];
    const struct gm_pass *pass = &builder->pass.pass;
    const struct gm_object *object = gm_object_at(builder, binding->resource);
    bool rendered = object->rendered;
    bool layer_known = image->layers == 1 || binding->layer != GM_ALL;
    bool over_w =
        from->components == COMPONENT_W || (from->components & COMPONENT_X && from->components & COMPONENT_W);
    bool projective = access->projective || (from->divided && over_w);
    bool one_input = from->inputs && !(from->inputs & (from->inputs - 1));
    binding->radius_px = from->shifted && access->read_count > 1;
    if (from->pixel_position || (!from->inputs && rendered)) {
        bool known = from->pixel_position && !from->inputs && !from->sampled && rendered && layer_known;
        bool same_size = gm_mip_extent_px(image->width_px, binding->first_mip) == pass->width_px &&
                         gm_mip_extent_px(image->height_px, binding->first_mip) == pass->height_px;
        binding->at =
            known && same_size && !access->filtered && !from->shifted && !from->scaled && !from->divided
                ? GM_AT_PIXEL
                : GM_AT_SCREEN;
        binding->estimated = !known;
    } else if (from->inputs && (layer_known || object->flat_layers)) {
        uint32_t first = from->components && !projective ? (uint32_t)__builtin_ctz(from->components) : 0;
        binding->uv_set = uv_set_for(
            sources, (struct gm_uv_source){(uint32_t)__builtin_ctzll(from->inputs), first, projective});
        binding->estimated = !one_input || from->sampled || from->scaled || (from->divided && !projective) ||
                             binding->uv_set == GM_NONE || !layer_known;
    }
    if (access->read_count && !access->filtered)
        binding->filter = GM_FILTER_NEAREST;
}

/* One binding for each mip that the shader names. Where it computes the mip of a rendered image, the guess is
 * the one that was written last, as in a chain of downsampling passes. */
static void add_mips(const struct gm_builder *builder, GArray *list, struct gm_binding binding,
                     const struct gm_shader_access *access)
{
    const struct gm_object *object = gm_object_at(builder, binding.resource);
    if (binding.mip_count <= 1 || !object->resource.format) {
        gm_add_binding(list, binding);
        return;
    }
    uint32_t last_mip = binding.first_mip + binding.mip_count - 1;
    if (access->derived_mip || access->computed_mip || !access->mips) {
        struct gm_binding open = binding;
        open.estimated |= access->computed_mip;
        if (access->computed_mip && !access->derived_mip && object->drawn_mip != GM_NONE)
            open.mip = CLAMP(object->drawn_mip, binding.first_mip, last_mip);
        gm_add_binding(list, open);
    }
    for (uint32_t mips = access->mips; mips; mips &= mips - 1) {
        binding.mip = MIN(binding.first_mip + (uint32_t)__builtin_ctz(mips), last_mip);
        gm_add_binding(list, binding);
    }
}

static const struct gm_shader_access *access_of(const struct gm_shader *shader, size_t first,
                                                const json_t *bound)
{
    static const struct gm_shader_access unknown;
    size_t index = first + gm_fact_u32(bound, "index");
    return index < GM_SHADER_MAX_NAMES ? &shader->accesses[index] : &unknown;
}

/* `sources` is NULL for all but fragment shaders. */
static void bind_stage(struct gm_renderdoc *reader, const json_t *stage, bool may_write,
                       struct gm_uv_sources *sources, struct gm_binding_lists lists)
{
    struct gm_builder *builder = &reader->builder;
    const json_t *record = gm_stage_shader(reader, stage);
    const struct gm_shader *shader = analysis_of(reader, record);
    GM_EACH_FACT(bound, stage, "readOnlyResources")
    {
        struct gm_binding binding = bind(reader, bound, may_write && !sources ? GM_AT_SCREEN : GM_AT_UV);
        if (binding.resource == GM_NONE || (sources && gm_is_fetched(builder, binding.resource)))
            continue;
        bool image = builder->trace->resources[binding.resource].format;
        if (image && sources)
            locate(builder, access_of(shader, 0, bound), &binding, sources);
        add_mips(builder, image && sources ? lists.textures : lists.reads, binding,
                 access_of(shader, 0, bound));
    }
    GM_EACH_FACT(bound, stage, "readWriteResources")
    {
        struct gm_binding binding = bind(reader, bound, GM_AT_SCREEN);
        if (binding.resource == GM_NONE)
            continue;
        const json_t *declared =
            json_array_get(gm_fact(record, "readWriteResources"), gm_fact_u32(bound, "index"));
        const struct gm_shader_access *access =
            access_of(shader, json_array_size(gm_fact(record, "readOnlyResources")), bound);
        bool seen = access->write_count || access->read_count || access->mention_count;
        bool writes = may_write && (access->write_count || !seen);
        bool loads_buffer =
            !gm_fact_bool(declared, "isTexture") && access->mention_count > access->write_count;
        if (gm_fact_bool(declared, "isTexture") && builder->trace->resources[binding.resource].format) {
            binding.mip = binding.first_mip;
            builder->trace->resources[binding.resource].usage |= GM_USAGE_STORAGE;
        }
        if (writes) {
            gm_object_at(builder, binding.resource)->rendered = true;
            gm_add_binding(lists.stores, binding);
        }
        if (!writes || !seen || access->read_count || loads_buffer)
            gm_add_binding(lists.reads, binding);
    }
}

static void limit_to_vertices(const struct gm_builder *builder, struct gm_binding *binding,
                              uint64_t vertex_count)
{
    uint64_t size_bytes =
        binding->size_bytes +
        gm_image_region_bytes(builder, gm_default_region(builder->trace, binding->resource, 0));
    binding->vertex_stage = true;
    binding->fraction = MIN((double)MAX(vertex_count, 1) * BYTES_PER_VERTEX_GUESS / (double)size_bytes, 1);
}

void gm_bind_draw(struct gm_renderdoc *reader, const json_t *state, struct gm_draw *draw,
                  struct gm_uv_sources *sources)
{
    struct gm_binding_lists lists = gm_new_binding_lists();
    const char *name;
    json_t *stage;
    json_object_foreach(gm_fact(state, "stages"), name, stage) if (!g_str_equal(name, "Pixel"))
        bind_stage(reader, stage, false, NULL, lists);
    for (uint32_t i = 0; i < lists.reads->len; i++)
        limit_to_vertices(&reader->builder, &g_array_index(lists.reads, struct gm_binding, i),
                          draw->vertices);
    stage = gm_fact(state, "stages.Pixel");
    bind_stage(reader, stage, true, sources, lists);
    const struct gm_shader *shader = analysis_of(reader, gm_stage_shader(reader, stage));
    draw->may_discard |= shader->discards;
    draw->depth_export = shader->exports_depth;
    gm_set_accesses(draw, gm_keep_bindings(&reader->builder, lists));
}

void gm_read_dispatch(struct gm_renderdoc *reader, const json_t *action, const json_t *state)
{
    struct gm_builder *builder = &reader->builder;
    const json_t *stage = gm_fact(state, "stages.Compute");
    struct gm_binding_lists lists = gm_new_binding_lists();
    bind_stage(reader, stage, true, NULL, lists);
    double threads = 1;
    GM_EACH_FACT(groups, action, "dispatchDimension")
    threads *= gm_fact_real(groups, "");
    GM_EACH_FACT(size, gm_stage_shader(reader, stage), "dispatchThreadsDimension")
    threads *= MAX(gm_fact_real(size, ""), 1);
    gm_add_dispatch(builder, gm_keep_bindings(builder, lists), threads);
}
