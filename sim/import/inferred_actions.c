/* The load and store actions of OpenGL and Direct3D passes. What a pass does not touch is not attached, depth
 * that it does not write is not stored, and invalidated contents are neither stored before nor loaded after.
 */
#include "sim/import/renderdoc.h"
#include "sim/trace/uses.h"

static void remove_color(struct gm_pass *pass, uint32_t color)
{
    uint32_t later = --pass->color_count - color, below = (1U << color) - 1;
    memmove(&pass->colors[color], &pass->colors[color + 1], later * sizeof *pass->colors);
    for (struct gm_draw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        draw->writes = (uint8_t)((draw->writes & below) | (draw->writes >> 1 & ~below));
        draw->blend = (uint8_t)((draw->blend & below) | (draw->blend >> 1 & ~below));
        memmove(&draw->color_mask[color], &draw->color_mask[color + 1], later);
        draw->color_mask[pass->color_count] = 15;
    }
}

static void leave_alone(enum gm_load *load, enum gm_store *store, bool touched, bool written, bool own_memory)
{
    if (*load != GM_LOAD_CLEAR && !written)
        *store = GM_STORE_NONE;
    if (*load != GM_LOAD_CLEAR && !touched && own_memory)
        *load = GM_LOAD_DONT_CARE;
}

static void trim_depth(const struct gm_trace *trace, struct gm_pass *pass, struct gm_touched touches)
{
    struct gm_attachment *depth = &pass->depth;
    const struct gm_format *format = trace->resources[depth->view.resource].format;
    bool used = touches.depth || touches.stencil || depth->load == GM_LOAD_CLEAR ||
                depth->stencil_load == GM_LOAD_CLEAR;
    leave_alone(&depth->load, &depth->store, touches.depth, touches.depth_written,
                format->stencil_plane_bytes);
    leave_alone(&depth->stencil_load, &depth->stencil_store, touches.stencil, touches.stencil_written,
                format->stencil_plane_bytes);
    gm_match_aspects(depth, format);
    if (used)
        return;
    *depth = gm_default_attachment(GM_NONE);
    for (uint32_t i = 0; i < pass->draw_count; i++)
        pass->draws[i].depth_test = pass->draws[i].depth_export = pass->draws[i].stencil_test = false;
}

/* Returns whether anything is left of the pass. */
static bool trim(const struct gm_trace *trace, struct gm_pass *pass)
{
    struct gm_touched touches = gm_touched_by(pass->draws, pass->draw_count);
    for (uint32_t color = pass->color_count; color-- > 0;) {
        const struct gm_attachment *attachment = &pass->colors[color];
        if (!(touches.colors >> color & 1) && attachment->load != GM_LOAD_CLEAR &&
            attachment->resolve.resource == GM_NONE)
            remove_color(pass, color);
    }
    if (pass->depth.view.resource != GM_NONE)
        trim_depth(trace, pass, touches);
    return gm_has_attachments(pass) || pass->draw_count;
}

static void find_use(void *context, struct gm_use use)
{
    uint32_t *wanted = context;
    if (*wanted == use.resource)
        *wanted = GM_NONE;
}

/* The attachment, if the nearest use of the resource from command `first` on, going by `step`, is as one. */
static struct gm_attachment *nearest_attachment(const struct gm_trace *trace, uint32_t resource,
                                                uint32_t first, int32_t step)
{
    enum { REACH = 256 };
    for (uint32_t i = first, left = REACH; i < trace->command_count && left; i += (uint32_t)step, left--) {
        struct gm_command *command = &trace->commands[i];
        uint32_t wanted = resource;
        gm_visit_uses(command, find_use, &wanted);
        if (wanted != GM_NONE)
            continue;
        for (uint32_t slot = 0; command->kind == GM_COMMAND_PASS && slot <= command->pass.color_count; slot++)
            if (gm_slot_of(&command->pass, slot)->view.resource == resource)
                return gm_slot_of(&command->pass, slot);
        break;
    }
    return NULL;
}

static void apply(const struct gm_trace *trace, struct gm_invalidation invalidation)
{
    const struct gm_resource *image = &trace->resources[invalidation.resource];
    struct gm_attachment *before =
        nearest_attachment(trace, invalidation.resource, invalidation.next_command - 1, -1);
    struct gm_attachment *after =
        nearest_attachment(trace, invalidation.resource, invalidation.next_command, 1);
    if (before && invalidation.depth)
        before->store = GM_STORE_DONT_CARE;
    if (before && invalidation.stencil)
        before->stencil_store = GM_STORE_DONT_CARE;
    if (after && invalidation.depth && after->load == GM_LOAD_LOAD)
        after->load = GM_LOAD_DONT_CARE;
    if (after && invalidation.stencil && after->stencil_load == GM_LOAD_LOAD)
        after->stencil_load = GM_LOAD_DONT_CARE;
    if (before)
        gm_match_aspects(before, image->format);
    if (after)
        gm_match_aspects(after, image->format);
}

void gm_infer_actions(struct gm_renderdoc *reader)
{
    struct gm_builder *builder = &reader->builder;
    struct gm_trace *trace = builder->trace;
    gm_end_pass(builder);
    for (uint32_t i = 0; i < trace->command_count; i++)
        if (trace->commands[i].kind == GM_COMMAND_PASS && !trim(trace, &trace->commands[i].pass))
            trace->commands[i].name = NULL;
    for (uint32_t resource = 0; resource < trace->resource_count; resource++) {
        const struct gm_format *format = trace->resources[resource].format;
        if (gm_object_at(builder, resource)->window && format && gm_format_is_depth_stencil(format)) {
            apply(trace, (struct gm_invalidation){resource, trace->command_count, true, true});
            apply(trace, (struct gm_invalidation){resource, 0, true, true});
        }
    }
    for (uint32_t i = 0; i < reader->invalidations->len; i++)
        apply(trace, g_array_index(reader->invalidations, struct gm_invalidation, i));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < trace->command_count; i++)
        if (trace->commands[i].name)
            trace->commands[kept++] = trace->commands[i];
    trace->command_count = g_array_set_size(builder->commands, kept)->len;
}
