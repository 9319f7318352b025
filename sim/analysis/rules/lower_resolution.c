/* A screen-space effect drawn at half or a quarter of its width and height. Its readers upsample it: each
 * stretches it over its draw and takes the neighbours that a filter needs, and that is in the price. */
#include "sim/analysis/rule.h"
#include "sim/trace/resolution.h"

#define MIN_EXTENT_PX 64
#define MAX_EFFECT_PRIMITIVES 2

static const struct gm_fix fix = {
    .terms =
        {
            [GM_API_VULKAN] =
                "shrink the image, render area, viewport and scissor; sample it with VK_FILTER_LINEAR",
            [GM_API_METAL] = "shrink the texture and viewport; sample it with filter::linear",
            [GM_API_GLES] = "shrink the texture and glViewport; sample it with GL_LINEAR",
            [GM_API_UNITY] = "scale the descriptor's width and height; set FilterMode.Bilinear",
        },
};

/* Screen-sized quads that sample something, into this target alone. */
static bool is_effect(const struct gm_pass *pass)
{
    bool samples = false;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const struct gm_draw *draw = &pass->draws[i];
        if (draw->shape == GM_SHAPE_TRIANGLES ||
            (draw->shape == GM_SHAPE_MESH && draw->mesh->primitive_count > MAX_EFFECT_PRIMITIVES))
            return false;
        samples |= draw->textures.count || draw->reads.count;
    }
    return samples && pass->color_count == 1 && !gm_pass_attachment(pass, GM_DEPTH_SLOT) &&
           pass->samples == 1;
}

static void stretch(struct gm_binding *binding, const void *context)
{
    (void)context;
    if (binding->at == GM_AT_PIXEL) {
        binding->at = GM_AT_SCREEN;
        binding->radius_px++;
    }
}

static void stretch_inputs(void *context, struct gm_use use)
{
    if (use.binding && use.binding->at == GM_AT_PIXEL)
        stretch((struct gm_binding *)use.binding, context);
}

static void shrink(struct gm_edit *edit, uint32_t resource, uint32_t divisor, const char *share)
{
    const struct gm_resource *image = &edit->before->resources[resource];
    const uint32_t attachment = 1U << GM_ROLE_ATTACHMENT,
                   sampled = 1U << GM_ROLE_TEXTURE | 1U << GM_ROLE_READ;
    uint32_t roles = gm_study_roles(edit->study, resource), count, maker = GM_NONE;
    if ((roles & ~sampled) != attachment || !(roles & sampled) || image->keep || image->mips > 1 ||
        edit->study->aliased[resource] || MIN(image->width_px, image->height_px) / divisor < MIN_EXTENT_PX)
        return;
    const uint32_t *users = gm_study_users(edit->study, resource, &count);
    g_autoptr(GArray) makers = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const struct gm_command *command = &edit->before->commands[users[i]];
        if (command->kind != GM_COMMAND_PASS || !gm_attaches(&command->pass, resource))
            continue;
        if (!is_effect(&command->pass))
            return;
        maker = MIN(maker, users[i]);
        g_array_append_val(makers, users[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        gm_edit_bindings(edit, users[i], resource, stretch, NULL);
    for (uint32_t i = 0; i < makers->len; i++)
        gm_visit_uses(gm_edit_command(edit, g_array_index(makers, uint32_t, i)), stretch_inputs, NULL);
    g_autofree bool *chosen = g_new0(bool, edit->before->resource_count);
    chosen[resource] = true;
    gm_trace_scale_images(edit->after, chosen, 1.0 / divisor, 1.0 / divisor);
    const struct gm_resource *shrunk = &edit->after->resources[resource];
    edit->finding.assumes = "the effect has no fine detail, and its readers can upsample it";
    gm_edit_describe(edit, maker, resource,
                     gm_words("Draw '%s' at %s resolution, %ux%u", image->name, share, shrunk->width_px,
                              shrunk->height_px),
                     "it is a screen-space effect that only shaders read");
}

static void halve(struct gm_edit *edit, const struct gm_site *site)
{
    shrink(edit, site->resource, 2, "half");
}

static void quarter(struct gm_edit *edit, const struct gm_site *site)
{
    shrink(edit, site->resource, 4, "quarter");
}

const struct gm_rule gm_rule_half_resolution = {
    .name = "half_resolution", .sites = GM_SITE_IMAGE, .trade_off = true, .rewrite = halve, .fix = &fix};

const struct gm_rule gm_rule_quarter_resolution = {
    .name = "quarter_resolution", .sites = GM_SITE_IMAGE, .trade_off = true, .rewrite = quarter, .fix = &fix};
