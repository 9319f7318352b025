/* A RenderDoc dump to a trace: its objects, then its events in order, then what needs the whole frame. */
#include "sim/import/renderdoc.h"

#include <math.h>

uint64_t gm_event_resource(const json_t *event, const char *usages)
{
    GM_EACH_FACT(use, event, "usage")
    if (gm_fact_choice(use, "usage", usages, UINT32_MAX) != UINT32_MAX)
        return gm_fact_u64(use, "resource");
    return 0;
}

struct gm_region gm_action_region(struct gm_builder *builder, const json_t *event, const char *side,
                                  const char *usages)
{
    g_autofree char *path = g_strconcat(side, "Subresource", NULL);
    const json_t *action = gm_fact(event, "action"), *part = gm_fact(action, path);
    uint64_t id = gm_fact_u64(action, side);
    return gm_use_region(builder, id ? id : gm_event_resource(event, usages), gm_fact_u32(part, "mip"),
                         gm_fact_u32(part, "slice"), 1);
}

/* RenderDoc's name for an ASTC format lacks its block size, which the size of the whole texture shows. */
static const struct gm_format *astc_format(const json_t *texture)
{
    const struct gm_format *best = NULL, *format;
    double least_error_bytes = INFINITY;
    bool srgb = strstr(gm_fact_text(texture, "format.name"), "SRGB");
    for (uint32_t i = 0; (format = gm_format_at(i)); i++) {
        if (!g_str_has_prefix(format->name, "astc") || format->numeric != (srgb ? GM_SRGB : GM_UNORM))
            continue;
        double size_bytes = 0;
        for (uint32_t mip = 0; mip < CLAMP(gm_fact_u32(texture, "mips"), 1, 16); mip++)
            size_bytes += ceil((double)gm_mip_extent_px(gm_fact_u32(texture, "width"), mip) /
                               format->element_width_px) *
                          ceil((double)gm_mip_extent_px(gm_fact_u32(texture, "height"), mip) /
                               format->element_height_px) *
                          format->element_bytes * gm_fact_real(texture, "arraysize");
        double error_bytes = fabs(size_bytes - gm_fact_real(texture, "byteSize"));
        if (error_bytes < least_error_bytes) {
            least_error_bytes = error_bytes;
            best = format;
        }
    }
    return best;
}

static const struct gm_format *format_of(const json_t *texture)
{
    static const char *const renamed[][2] = {
        {"D32", "d32f"},
        {"ETC2_EAC_RGBA8", "etc2_rgba8"},
        {"ETC2_EAC", "etc2_rgba8"},
        {"ETC2_RGB8A1", "etc2_rgb8a1"},
        {"ETC2", "etc2_rgb8"},
        {"EAC_RG", "eac_rg11"},
        {"EAC_R", "eac_r11"},
        {"BC6", "bc6h"},
        {"R10G10B10A2", "rgb10a2"},
        {"B10G10R10A2", "rgb10a2"},
        {"R5G6B5", "rgb565"},
        {"R5G5B5A1", "rgb5a1"},
        {"R4G4B4A4", "rgba4"},
        {"R9G9B9E5", "rgb9e5"},
        {"PVRTC", "pvrtc_4bpp"},
    };
    const char *name = gm_fact_text(texture, "format.name");
    if (g_str_has_prefix(name, "ASTC") && !gm_format_find(name))
        return astc_format(texture);
    const struct gm_format *format = g_str_equal(name, "D32") ? NULL : gm_stored_format(name);
    for (size_t i = 0; !format && i < G_N_ELEMENTS(renamed); i++)
        if (g_str_has_prefix(name, renamed[i][0]))
            format = gm_format_find(renamed[i][1]);
    return format;
}

/* RenderDoc calls any unnamed Vulkan image that could be drawn to a "2D Color Attachment", or the like. */
static const char *name_of(const json_t *texture)
{
    g_autofree char *automatic =
        g_strdup_printf("?D * Attachment %" G_GUINT64_FORMAT, gm_fact_u64(texture, "resourceId"));
    const char *name = gm_fact_text(texture, "name");
    return g_pattern_match_simple(automatic, name) ? NULL : name;
}

static void declare_texture(struct gm_renderdoc *reader, const json_t *texture)
{
    uint64_t id = gm_fact_u64(texture, "resourceId");
    const char *name = name_of(texture);
    bool volume = gm_fact_u32(texture, "depth") > 1;
    struct gm_resource image = {
        .format = format_of(texture),
        .width_px = gm_fact_u32(texture, "width"),
        .height_px = gm_fact_u32(texture, "height"),
        .samples = gm_fact_u32(texture, "msSamp"),
        .mips = gm_fact_u32(texture, "mips"),
        .layers = gm_fact_u32(texture, volume ? "depth" : "arraysize"),
        .volume = volume,
        .usage = gm_fact_flag(texture, "flags", "ShaderReadWrite", 0) ? GM_USAGE_STORAGE : 0,
    };
    if (g_str_equal(gm_fact_text(texture, "type"), "Buffer") || image.width_px > GM_MAX_EXTENT_PX) {
        gm_declare_buffer(&reader->builder, id, name, gm_fact_u64(texture, "byteSize"));
    } else if (image.format) {
        struct gm_object *object = gm_declare_image(&reader->builder, id, name, image);
        object->window = gm_fact_flag(texture, "flags", "SwapBuffer", 0);
        object->flat_layers = g_str_has_prefix(gm_fact_text(texture, "type"), "Texture2D");
        object->rendered = gm_fact_bool(texture, "rendered");
    }
}

/* Direct3D's ways to make a resource that the CPU reads, that another process shares, or that has several
 * formats. */
static void read_direct3d_object(struct gm_builder *builder, const json_t *args)
{
    struct gm_object *object =
        gm_id_table_get(builder->objects, gm_fact_u64(args, "pTexture|pBuffer|pResource"));
    const json_t *description = gm_fact(args, "Descriptor|desc|pDesc");
    if (!object)
        return;
    object->cpu_reads = gm_fact_flag(description, "CPUAccessFlags", "READ", 0x20000) ||
                        gm_fact_flag(args, "props.Type", "READBACK", 0);
    if (!object->resource.format)
        return;
    bool typeless = gm_fact_flag(description, "Format", "TYPELESS", 0) &&
                    !gm_format_is_depth_stencil(object->resource.format);
    bool shared = gm_fact_flag(description, "MiscFlags", "SHARED", 0) ||
                  gm_fact_flag(description, "Flags", "SIMULTANEOUS_ACCESS", 0);
    object->resource.usage |= (typeless ? GM_USAGE_MUTABLE_FORMAT : 0U) | (shared ? GM_USAGE_SHARED : 0U);
}

static void read_objects(struct gm_renderdoc *reader)
{
    const json_t *records = reader->dump.records;
    GM_EACH_FACT(texture, records, "texture")
    declare_texture(reader, texture);
    GM_EACH_FACT(buffer, records, "buffer")
    gm_declare_buffer(&reader->builder, gm_fact_u64(buffer, "resourceId"), gm_fact_text(buffer, "name"),
                      gm_fact_u64(buffer, "length"));
    GM_EACH_FACT(object, records, "object")
    if (!gm_vulkan_run(&reader->vulkan, gm_fact_text(object, "call"), gm_fact(object, "args")))
        read_direct3d_object(&reader->builder, gm_fact(object, "args"));
    const json_t *depth = gm_fact(records, "start.0.GL_DEPTH_CLEAR_VALUE");
    reader->gl_clear_depth = depth ? gm_fact_float(depth, "") : 1;
    reader->gl_clear_stencil = (uint8_t)gm_fact_u32(records, "start.0.GL_STENCIL_CLEAR_VALUE");
}

static bool has_flag(const json_t *event, const char *flag)
{
    return gm_fact_flag(event, "flags", flag, 0);
}

static bool read_call(struct gm_renderdoc *reader, const json_t *event, const json_t *state)
{
    if (reader->api == GM_API_VULKAN)
        return gm_vulkan_run(&reader->vulkan, gm_fact_text(event, "call"), gm_fact(event, "args"));
    return reader->api == GM_API_OPENGL ? gm_read_opengl_event(reader, event, state)
                                        : gm_read_direct3d_event(reader, event);
}

static void read_event(struct gm_renderdoc *reader, const json_t *event)
{
    struct gm_builder *builder = &reader->builder;
    const json_t *action = gm_fact(event, "action");
    builder->event = gm_fact_u32(event, "event");
    builder->marker = gm_fact_text(event, "marker");
    const json_t *state = gm_id_table_get(reader->dump.states, builder->event);
    if (gm_event_resource(event, "StreamOut"))
        gm_builder_note(builder, "draws that stream vertices out to a buffer, whose writes are left out");
    if (has_flag(event, "Drawcall") || has_flag(event, "MeshDispatch"))
        gm_read_draw(reader, action, state);
    else if (has_flag(event, "Dispatch"))
        gm_read_dispatch(reader, action, state);
    else if (has_flag(event, "Present"))
        gm_add_present(builder, gm_fact_u64(action, "copyDestination"));
    else if (!read_call(reader, event, state) &&
             (has_flag(event, "Clear") || has_flag(event, "Copy") || has_flag(event, "Resolve") ||
              has_flag(event, "DispatchRay") || has_flag(event, "BuildAccStruct")))
        gm_builder_note_loss(builder, "calls of %.60s, left out", gm_fact_text(event, "call"));
}

static struct gm_trace *read_dump(struct gm_renderdoc *reader, GError **error)
{
    const json_t *records = reader->dump.records;
    uint32_t api = gm_fact_choice(records, "capture.0.api", "Vulkan OpenGL D3D11 D3D12", UINT32_MAX);
    if (api == UINT32_MAX) {
        gm_fail(error, (struct gm_where){reader->builder.options->name, 2},
                "the dump's API is not Vulkan, OpenGL, D3D11 or D3D12");
        return NULL;
    }
    reader->api = api;
    read_objects(reader);
    GM_EACH_FACT(event, records, "event")
    {
        gm_import_progress(reader->builder.options, "reading draws",
                           (double)event_index / (double)json_array_size(event_list));
        reader->builder.where.line = gm_fact_u32(event, "line");
        read_event(reader, event);
        if (!gm_builder_within_limits(&reader->builder, error))
            return NULL;
    }
    if (api != GM_API_VULKAN)
        gm_infer_actions(reader);
    gm_builder_end_frame(&reader->builder);
    gm_keep_untouched_contents(reader->builder.trace);
    gm_read_pixels(reader);
    gm_fit_discards(&reader->builder, gm_fact(records, "samples_passed.0.events"));
    return gm_builder_finish(&reader->builder, error);
}

struct gm_trace *gm_import_dump(GBytes *dump, const struct gm_import_options *options, GError **error)
{
    struct gm_renderdoc reader = {
        .shaders = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .invalidations = g_array_new(false, false, sizeof(struct gm_invalidation)),
    };
    gm_builder_init(&reader.builder, options);
    gm_vulkan_init(&reader.vulkan, &reader.builder);
    struct gm_trace *trace =
        gm_dump_open(&reader.dump, dump, options->name, error) ? read_dump(&reader, error) : NULL;
    gm_dump_close(&reader.dump);
    gm_vulkan_clear(&reader.vulkan);
    gm_builder_clear(&reader.builder);
    g_hash_table_unref(reader.shaders);
    g_array_unref(reader.invalidations);
    return trace;
}
