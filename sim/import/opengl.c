/* OpenGL's clears, blits, invalidations and uploads. */
#include "sim/import/renderdoc.h"

enum { COLOR_BUFFER_BIT = 0x4000, DEPTH_BUFFER_BIT = 0x100, STENCIL_BUFFER_BIT = 0x400 };

struct call {
    struct gm_renderdoc *reader;
    struct gm_builder *builder;
    const json_t *event, *args, *state;
};

static void set_clear_depth(struct call call)
{
    call.reader->gl_clear_depth = gm_fact_float(call.args, "depth");
}

static void set_clear_stencil(struct call call)
{
    call.reader->gl_clear_stencil = (uint8_t)gm_fact_u32(call.args, "stencil|s");
}

/* Clears obey the scissor and the write masks. `outputs` has a bit for each draw buffer. */
static void clear_bound(struct call call, uint32_t outputs, struct gm_clear clear)
{
    if (!gm_draw_to_bound_targets(call.reader, call.state))
        return;
    clear.rect = gm_read_scissor(call.state, call.builder->pass.pass.area);
    clear.depth &= gm_fact_bool(call.state, "fixed.depthWrites");
    clear.stencil_mask &= (uint8_t)gm_fact_u32(call.state, "stencil.0.writeMask");
    GM_EACH_FACT(blend, call.state, "blends")
    if (blend_index < GM_MAX_COLORS && outputs >> blend_index & 1 &&
        call.builder->color_of_output[blend_index] < GM_MAX_COLORS)
        clear.color_mask[call.builder->color_of_output[blend_index]] = gm_fact_u32(blend, "writeMask") & 15;
    gm_clear_in_pass(call.builder, clear);
}

static void clear(struct call call)
{
    clear_bound(
        call, gm_fact_flag(call.args, "mask", "COLOR", COLOR_BUFFER_BIT) ? UINT32_MAX : 0,
        (struct gm_clear){.depth = gm_fact_flag(call.args, "mask", "DEPTH", DEPTH_BUFFER_BIT),
                          .stencil_mask =
                              gm_fact_flag(call.args, "mask", "STENCIL", STENCIL_BUFFER_BIT) ? UINT8_MAX : 0,
                          .depth_value = call.reader->gl_clear_depth,
                          .stencil_value = call.reader->gl_clear_stencil});
}

static void clear_buffer(struct call call)
{
    struct gm_clear clear = {
        .depth = gm_fact_flag(call.args, "buffer", "DEPTH", 0),
        .stencil_mask = gm_fact_flag(call.args, "buffer", "STENCIL", 0) ? UINT8_MAX : 0,
        .depth_value = gm_fact_float(call.args, "depth|value.0"),
        .stencil_value = (uint8_t)gm_fact_u32(call.args, "stencil|value.0"),
    };
    uint64_t named = gm_fact_u64(call.args, "framebuffer");
    bool unbound = named && g_str_has_prefix(gm_fact_text(call.event, "call"), "glClearNamed") &&
                   named != gm_fact_u64(call.state, "fixed.drawFBO.resourceId");
    if (unbound)
        gm_add_clear(call.builder, (struct gm_transfer){.to = gm_action_region(call.builder, call.event,
                                                                               "copyDestination", "Clear"),
                                                        .depth = clear.depth,
                                                        .stencil = clear.stencil_mask,
                                                        .clear_depth = clear.depth_value,
                                                        .clear_stencil = clear.stencil_value});
    else
        clear_bound(call,
                    gm_fact_flag(call.args, "buffer", "COLOR", 0)
                        ? 1U << gm_fact_u32(call.args, "drawbuffer") % 32
                        : 0,
                    clear);
}

static void clear_object(struct call call)
{
    gm_add_clear(call.builder, (struct gm_transfer){.to = gm_action_region(call.builder, call.event,
                                                                           "copyDestination", "Clear"),
                                                    .clear_depth = 1});
}

static struct gm_region region_of_view(struct call call, const json_t *view)
{
    struct gm_view image = gm_read_view(call.builder, view);
    return gm_use_region(call.builder, image.resource == GM_NONE ? 0 : gm_fact_u64(view, GM_VIEW_RESOURCE),
                         image.mip, image.layer, 1);
}

static struct gm_region read_buffer(struct call call, const char *aspect)
{
    const json_t *framebuffer = gm_fact(call.state, "fixed.readFBO");
    return region_of_view(call, aspect ? gm_fact(framebuffer, aspect)
                                       : json_array_get(gm_fact(framebuffer, "colors"),
                                                        gm_fact_u32(framebuffer, "readBuffer")));
}

static void blit_one(struct call call, struct gm_transfer copy)
{
    const json_t *args = call.args;
    struct gm_rect scissor = gm_read_scissor(call.state, copy.to.rect);
    copy.from = gm_region_between(copy.from, gm_fact_i32(args, "srcX0"), gm_fact_i32(args, "srcY0"),
                                  gm_fact_i32(args, "srcX1"), gm_fact_i32(args, "srcY1"));
    copy.to = gm_region_between(copy.to, gm_fact_i32(args, "dstX0"), gm_fact_i32(args, "dstY0"),
                                gm_fact_i32(args, "dstX1"), gm_fact_i32(args, "dstY1"));
    if (!memcmp(&copy.from.rect, &copy.to.rect, sizeof scissor))
        copy.from.rect = gm_rect_overlap(copy.from.rect, scissor);
    copy.to.rect = gm_rect_overlap(copy.to.rect, scissor);
    if (copy.to.view.resource != GM_NONE)
        gm_add_copy(call.builder, copy);
}

static void blit(struct call call)
{
    const json_t *target = gm_fact(call.state, "fixed.drawFBO");
    struct gm_transfer copy = {.depth = gm_fact_flag(call.args, "mask", "DEPTH", DEPTH_BUFFER_BIT),
                               .stencil = gm_fact_flag(call.args, "mask", "STENCIL", STENCIL_BUFFER_BIT)};
    if (g_str_has_prefix(gm_fact_text(call.event, "call"), "glBlitNamed")) {
        copy.from = gm_action_region(call.builder, call.event, "copySource", "CopySrc ResolveSrc");
        copy.to = gm_action_region(call.builder, call.event, "copyDestination", "CopyDst ResolveDst");
        blit_one(call, copy);
        return;
    }
    GM_EACH_FACT(color, gm_fact_flag(call.args, "mask", "COLOR", COLOR_BUFFER_BIT) ? call.state : NULL,
                 "colors")
    blit_one(call, (struct gm_transfer){.from = read_buffer(call, NULL), .to = region_of_view(call, color)});
    if (copy.depth || copy.stencil) {
        const char *aspect = copy.depth ? "depth" : "stencil";
        copy.from = read_buffer(call, aspect);
        copy.to = region_of_view(call, gm_fact(target, aspect));
        blit_one(call, copy);
    }
}

/* Cuts an image to the call's size at the offset that the two paths give; without a size, leaves it whole. */
static struct gm_region cut(struct call call, struct gm_region image, const char *x_path, const char *y_path)
{
    int32_t x_px = gm_fact_i32(call.args, x_path), y_px = gm_fact_i32(call.args, y_path);
    int32_t width_px = gm_fact_i32(call.args, "width|srcWidth"),
            height_px = MAX(gm_fact_i32(call.args, "height|srcHeight"), 1);
    return width_px ? gm_region_between(image, x_px, y_px, x_px + width_px, y_px + height_px) : image;
}

static struct gm_region texture_part(struct call call)
{
    struct gm_region level =
        gm_use_region(call.builder, gm_fact_u64(call.args, "texture"), gm_fact_u32(call.args, "level"),
                      gm_fact_u32(call.args, "zoffset"), gm_fact_u32(call.args, "depth"));
    return cut(call, level, "xoffset", "yoffset");
}

static void copy_image(struct call call)
{
    gm_add_copy(call.builder,
                (struct gm_transfer){
                    .from = cut(call, gm_action_region(call.builder, call.event, "copySource", "CopySrc"),
                                "srcX", "srcY"),
                    .to = cut(call, gm_action_region(call.builder, call.event, "copyDestination", "CopyDst"),
                              "dstX", "dstY")});
}

static void copy_to_texture(struct call call)
{
    struct gm_region to = texture_part(call);
    const struct gm_format *format =
        to.view.resource == GM_NONE ? NULL : call.builder->trace->resources[to.view.resource].format;
    struct gm_region from = read_buffer(call, format && format->depth_bits ? "depth" : NULL);
    gm_add_copy(call.builder, (struct gm_transfer){.from = cut(call, from, "x", "y"), .to = to});
}

static void copy_buffer(struct call call)
{
    uint64_t size_bytes = gm_fact_u64(call.args, "size");
    struct gm_region from = gm_use_region(call.builder, gm_fact_u64(call.args, "readBuffer"), 0, 0, 1);
    struct gm_region to = gm_use_region(call.builder, gm_fact_u64(call.args, "writeBuffer"), 0, 0, 1);
    gm_add_copy(
        call.builder,
        (struct gm_transfer){.from = gm_region_range(from, gm_fact_u64(call.args, "readOffset"), size_bytes),
                             .to = gm_region_range(to, gm_fact_u64(call.args, "writeOffset"), size_bytes)});
}

static void upload(struct call call)
{
    gm_add_upload(call.builder, texture_part(call));
}

static void generate_mipmaps(struct call call)
{
    gm_add_mipmaps(call.builder, gm_fact_u64(call.args, "texture"));
}

static void invalidate(struct call call)
{
    bool depth = false, stencil = false;
    GM_EACH_FACT(attachment, call.args, "attachments")
    {
        depth |= gm_fact_flag(attachment, "", "DEPTH", 0);
        stencil |= gm_fact_flag(attachment, "", "STENCIL", 0);
    }
    if (strstr(gm_fact_text(call.event, "call"), "Sub")) {
        gm_builder_note(call.builder, "invalidations of part of a resource, ignored");
        return;
    }
    GM_EACH_FACT(use, call.event, "usage")
    {
        uint32_t resource = gm_use_view(call.builder, gm_fact_u64(use, "resource"), 0, 0, 1).resource;
        bool whole = resource == GM_NONE ||
                     !gm_format_is_depth_stencil(call.builder->trace->resources[resource].format) ||
                     !(depth || stencil);
        gm_invalidate(call.reader, resource, whole || depth, whole || stencil);
    }
}

static void split_by_barrier(struct call call)
{
    gm_end_pass(call.builder);
    call.builder->split_by = "barrier";
}

bool gm_read_opengl_event(struct gm_renderdoc *reader, const json_t *event, const json_t *state)
{
    /* The first pattern that matches the call's name wins. */
    static const struct {
        const char *pattern;
        void (*run)(struct call call);
    } calls[] = {
        {"glClear", clear},
        {"glClearDepth*", set_clear_depth},
        {"glClearStencil", set_clear_stencil},
        {"glClear*Data*", clear_object},
        {"glClearTex*", clear_object},
        {"glClear*uffer*", clear_buffer},
        {"glBlit*", blit},
        {"glCopyImageSubData*", copy_image},
        {"glCopy*Tex*Image*", copy_to_texture},
        {"gl*Copy*BufferSubData*", copy_buffer},
        {"gl*Tex*Image*D*", upload},
        {"glGenerate*Mipmap*", generate_mipmaps},
        {"glInvalidate*", invalidate},
        {"glDiscardFramebuffer*", invalidate},
        {"glTextureBarrier*", split_by_barrier},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_pattern_match_simple(calls[i].pattern, gm_fact_text(event, "call"))) {
            calls[i].run((struct call){reader, &reader->builder, event, gm_fact(event, "args"), state});
            return true;
        }
    return false;
}
