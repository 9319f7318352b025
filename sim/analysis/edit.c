#include "sim/analysis/edit.h"

static void begin(struct gm_edit *edit)
{
    if (edit->after)
        return;
    edit->after = gm_trace_clone(edit->before);
    edit->settling = g_new0(bool, edit->before->resource_count);
    edit->commands = g_new0(struct gm_edited_command, edit->before->command_count);
    for (uint32_t i = 0; i < edit->before->command_count; i++)
        edit->commands[i].place = 2 * i + 1;
}

struct gm_command *gm_edit_command(struct gm_edit *edit, uint32_t command)
{
    begin(edit);
    edit->commands[command].touched = true;
    return &edit->after->commands[command];
}

struct gm_resource *gm_edit_resource(struct gm_edit *edit, uint32_t resource)
{
    begin(edit);
    uint32_t count;
    const uint32_t *users = gm_study_users(edit->study, resource, &count);
    for (uint32_t i = 0; i < count; i++)
        edit->commands[users[i]].touched = true;
    return &edit->after->resources[resource];
}

struct gm_attachment *gm_edit_attachment(struct gm_edit *edit, uint32_t command, uint32_t slot)
{
    return gm_pass_attachment(&gm_edit_command(edit, command)->pass, slot);
}

void gm_edit_remove(struct gm_edit *edit, uint32_t command)
{
    gm_edit_command(edit, command);
    edit->commands[command].removed = true;
}

void gm_edit_hoist(struct gm_edit *edit, uint32_t command, uint32_t above)
{
    begin(edit);
    edit->commands[command].place = 2 * above;
}

static uint8_t without_bit(uint8_t bits, uint32_t bit)
{
    uint32_t below = (1U << bit) - 1;
    return (uint8_t)((bits & below) | (bits >> 1 & ~below));
}

static void detach_color(struct gm_draw *draw, uint32_t slot)
{
    draw->writes = without_bit(draw->writes, slot);
    draw->blend = without_bit(draw->blend, slot);
    draw->fetch = without_bit(draw->fetch, slot);
    memmove(&draw->color_mask[slot], &draw->color_mask[slot + 1], GM_MAX_COLORS - 1 - slot);
    draw->color_mask[GM_MAX_COLORS - 1] = GM_EVERY_CHANNEL;
}

static void take_out(struct gm_pass *pass, uint32_t slot)
{
    if (slot == GM_DEPTH_SLOT)
        pass->depth = gm_default_attachment(GM_NONE);
    else
        memmove(&pass->colors[slot], &pass->colors[slot + 1],
                (--pass->color_count - slot) * sizeof *pass->colors);
}

bool gm_can_detach(const struct gm_trace *trace, const struct gm_pass *pass, uint32_t slot)
{
    struct gm_pass rest = *pass;
    take_out(&rest, slot);
    gm_pass_measure(trace, &rest);
    return rest.width_px == pass->width_px && rest.height_px == pass->height_px &&
           rest.layers == pass->layers && rest.samples == pass->samples;
}

void gm_edit_detach(struct gm_edit *edit, uint32_t command, uint32_t slot)
{
    struct gm_pass *pass = &gm_edit_command(edit, command)->pass;
    take_out(pass, slot);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        struct gm_draw *draw = &pass->draws[i];
        if (slot == GM_DEPTH_SLOT)
            draw->depth_test = draw->depth_write = draw->stencil_test = draw->fetch_depth = false;
        else
            detach_color(draw, slot);
    }
}

struct binding_change {
    uint32_t resource;
    void (*change)(struct gm_binding *binding, const void *context);
    const void *context;
};

static void change_binding(void *context, struct gm_use use)
{
    const struct binding_change *change = context;
    if (use.binding && use.resource == change->resource)
        change->change((struct gm_binding *)use.binding, change->context);
}

void gm_edit_bindings(struct gm_edit *edit, uint32_t command, uint32_t resource,
                      void (*change)(struct gm_binding *binding, const void *context), const void *context)
{
    gm_visit_uses(gm_edit_command(edit, command), change_binding,
                  &(struct binding_change){resource, change, context});
}

void gm_edit_settle(struct gm_edit *edit, uint32_t resource)
{
    begin(edit);
    edit->settling[resource] = true;
}

void gm_edit_describe(struct gm_edit *edit, uint32_t command, uint32_t resource, const char *change,
                      const char *why)
{
    if (edit->finding.sites++)
        return;
    edit->finding.pass = command == GM_NONE ? NULL : edit->before->commands[command].name;
    edit->finding.resource = resource == GM_NONE ? NULL : edit->before->resources[resource].name;
    edit->finding.change = change;
    edit->finding.why = why;
}

const char *gm_words(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

const char *gm_aspect_words(const struct gm_trace *trace, uint32_t resource, uint32_t channels)
{
    const struct gm_resource *image = &trace->resources[resource];
    const char *aspect = "";
    if (image->format->depth_bits && image->format->stencil_bits)
        aspect = !(channels & GM_ASPECT_STENCIL) ? "the depth of "
                 : channels & GM_ASPECT_DEPTH    ? "the depth and stencil of "
                                                 : "the stencil of ";
    return image->samples > 1 ? gm_words("%s'%s' (%u samples)", aspect, image->name, image->samples)
                              : gm_words("%s'%s'", aspect, image->name);
}

static int by_place(const void *a, const void *b, void *commands)
{
    uint32_t first = ((const struct gm_edited_command *)commands)[*(const uint32_t *)a].place;
    uint32_t second = ((const struct gm_edited_command *)commands)[*(const uint32_t *)b].place;
    return (first > second) - (first < second);
}

/* Puts the commands in their new order, and returns the old number of each. */
static GArray *compact(struct gm_edit *edit)
{
    struct gm_trace *trace = edit->after;
    GArray *origins = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t f = 0; f < trace->frame_count; f++) {
        struct gm_frame *frame = &trace->frames[f];
        uint32_t first = origins->len;
        for (uint32_t i = frame->first_command; i < frame->first_command + frame->command_count; i++)
            if (!edit->commands[i].removed)
                g_array_append_val(origins, i);
        frame->first_command = first;
        frame->command_count = origins->len - first;
    }
    g_array_sort_with_data(origins, by_place, edit->commands);
    struct gm_command *commands = gm_trace_alloc(trace, origins->len, sizeof *commands);
    for (uint32_t i = 0; i < origins->len; i++)
        commands[i] = trace->commands[g_array_index(origins, uint32_t, i)];
    trace->commands = commands;
    trace->command_count = origins->len;
    return origins;
}

/* Returns whether an action changed. */
static bool settle_attachment(const struct gm_liveness *liveness, uint32_t command,
                              struct gm_attachment *attachment, bool stores_too)
{
    uint32_t needed = gm_live_channels(liveness, command, attachment->view, GM_EFFECT_BEGIN);
    uint32_t wanted = gm_live_channels(liveness, command, attachment->view, GM_EFFECT_END);
    struct gm_aspect aspects[2];
    bool changed = false;
    uint32_t count = gm_attachment_aspects(liveness->effects->trace, attachment, aspects);
    for (uint32_t i = 0; i < count; i++) {
        if (*aspects[i].load == GM_LOAD_LOAD && !(needed & aspects[i].channels)) {
            *aspects[i].load = GM_LOAD_DONT_CARE;
            changed = true;
        }
        if (stores_too && *aspects[i].store == GM_STORE_STORE && !(wanted & aspects[i].channels)) {
            *aspects[i].store = GM_STORE_DONT_CARE;
            changed = true;
        }
    }
    return changed;
}

/* Dropping what is dead makes nothing live, so one analysis serves for every action. */
static void settle(struct gm_edit *edit, const GArray *origins)
{
    if (!memchr(edit->settling, true, edit->before->resource_count))
        return;
    bool open = edit->study->open_ended && edit->liveness == edit->study->proved;
    struct gm_effects *effects = gm_effects_new(edit->after);
    struct gm_liveness *liveness =
        gm_liveness_new(effects, edit->study->hazards, open ? GM_HORIZON_OPEN : GM_HORIZON_LOOP);
    for (uint32_t i = 0; i < edit->after->command_count; i++) {
        bool *touched = &edit->commands[g_array_index(origins, uint32_t, i)].touched, stores_too = *touched;
        for (uint32_t slot = 0; edit->after->commands[i].kind == GM_COMMAND_PASS && slot <= GM_DEPTH_SLOT;
             slot++) {
            struct gm_attachment *attachment = gm_pass_attachment(&edit->after->commands[i].pass, slot);
            if (attachment && edit->settling[attachment->view.resource])
                *touched |= settle_attachment(liveness, i, attachment, stores_too);
        }
    }
    gm_liveness_free(liveness);
    gm_effects_free(effects);
}

/* An action on an aspect that the format lacks means nothing; it follows the other, as it does by default. */
static void align_absent_aspects(const struct gm_trace *trace, struct gm_pass *pass)
{
    for (uint32_t slot = 0; slot <= GM_DEPTH_SLOT; slot++) {
        struct gm_attachment *attachment = gm_pass_attachment(pass, slot);
        const struct gm_format *format =
            attachment ? trace->resources[attachment->view.resource].format : NULL;
        if (format && !format->stencil_bits) {
            attachment->stencil_load = attachment->load;
            attachment->stencil_store = attachment->store;
        } else if (format && !format->depth_bits) {
            attachment->load = attachment->stencil_load;
            attachment->store = attachment->stencil_store;
        }
    }
}

static bool is_admissible(const struct gm_edit *edit)
{
    for (uint32_t f = 0; f < edit->after->frame_count; f++)
        if (!edit->after->frames[f].command_count && edit->before->frames[f].command_count)
            return false;
    for (uint32_t resource = 0; resource < edit->before->resource_count; resource++) {
        uint32_t count;
        const uint32_t *users = gm_study_users(edit->study, resource, &count);
        for (uint32_t i = 0; edit->study->broken[resource] && i < count; i++)
            if (edit->commands[users[i]].touched)
                return false;
    }
    return true;
}

struct gm_study *gm_edit_finish(struct gm_edit *edit, uint64_t *next_stamp)
{
    g_autoptr(GArray) origins = compact(edit);
    settle(edit, origins);
    if (!is_admissible(edit))
        return NULL;
    uint64_t *stamps = g_new(uint64_t, origins->len);
    for (uint32_t i = 0; i < origins->len; i++) {
        uint32_t origin = g_array_index(origins, uint32_t, i);
        stamps[i] = edit->commands[origin].touched ? (*next_stamp)++ : edit->study->stamps[origin];
        if (edit->commands[origin].touched && edit->after->commands[i].kind == GM_COMMAND_PASS)
            align_absent_aspects(edit->after, &edit->after->commands[i].pass);
    }
    struct gm_study *study = gm_study_new(g_steal_pointer(&edit->after), stamps);
    if (study->hazards->len > edit->study->hazards->len)
        g_clear_pointer(&study, gm_study_free);
    return study;
}

void gm_edit_clear(struct gm_edit *edit)
{
    gm_trace_free(edit->after);
    g_free(edit->commands);
    g_free(edit->settling);
}
