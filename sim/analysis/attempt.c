#include "sim/analysis/attempt.h"

static void add_attachment_keys(GArray *keys, const struct gm_study *study, const char *name)
{
    const GArray *namesakes = g_hash_table_lookup(study->names, name);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < namesakes->len; i++) {
        const struct gm_command *command = &study->trace->commands[g_array_index(namesakes, uint32_t, i)];
        for (uint32_t slot = 0; command->kind == GM_COMMAND_PASS && slot <= GM_DEPTH_SLOT; slot++) {
            const struct gm_attachment *attachment = gm_pass_attachment(&command->pass, slot);
            if (attachment && g_hash_table_add(seen, &study->trace->resources[attachment->view.resource]))
                g_array_append_vals(keys, &(struct gm_site_key){name, attachment->view.resource}, 1);
        }
    }
}

GArray *gm_site_keys(const struct gm_study *study, enum gm_site_kind kind)
{
    const struct gm_trace *trace = study->trace;
    GArray *keys = g_array_new(false, false, sizeof(struct gm_site_key));
    if (kind == GM_SITE_TRACE)
        return g_array_append_vals(keys, &(struct gm_site_key){NULL, GM_NONE}, 1);
    for (uint32_t i = 0; kind == GM_SITE_IMAGE && i < trace->resource_count; i++)
        if (trace->resources[i].format && study->users->pdata[i])
            g_array_append_vals(keys, &(struct gm_site_key){NULL, i}, 1);
    for (uint32_t i = 0; kind != GM_SITE_IMAGE && i < trace->command_count; i++) {
        const char *name = trace->commands[i].name;
        if (g_array_index((GArray *)g_hash_table_lookup(study->names, name), uint32_t, 0) != i)
            continue;
        if (kind == GM_SITE_ATTACHMENT)
            add_attachment_keys(keys, study, name);
        else
            g_array_append_vals(keys, &(struct gm_site_key){name, GM_NONE}, 1);
    }
    return keys;
}

static void rewrite_command(struct gm_edit *edit, const struct gm_rule *rule, uint32_t index,
                            uint32_t resource)
{
    const struct gm_command *command = &edit->before->commands[index];
    struct gm_site site = {index, GM_NONE, resource, command->kind == GM_COMMAND_PASS ? &command->pass : NULL,
                           NULL};
    if (index < edit->reach || (!site.pass && rule->sites != GM_SITE_COMMAND))
        return;
    for (site.slot = 0; rule->sites == GM_SITE_ATTACHMENT && site.slot <= GM_DEPTH_SLOT; site.slot++) {
        site.attachment = gm_pass_attachment(site.pass, site.slot);
        if (site.attachment && site.attachment->view.resource == resource && index >= edit->reach)
            rule->rewrite(edit, &site);
    }
    if (rule->sites != GM_SITE_ATTACHMENT)
        rule->rewrite(edit, &site);
}

static void rewrite(struct gm_edit *edit, const struct gm_rule *rule, struct gm_site_key key)
{
    if (key.resource != GM_NONE && !edit->study->users->pdata[key.resource])
        return;
    if (!key.name) {
        rule->rewrite(edit, &(struct gm_site){GM_NONE, GM_NONE, key.resource, NULL, NULL});
        return;
    }
    const GArray *namesakes = g_hash_table_lookup(edit->study->names, key.name);
    for (uint32_t i = 0; namesakes && i < namesakes->len; i++)
        rewrite_command(edit, rule, g_array_index(namesakes, uint32_t, i), key.resource);
}

struct gm_edit gm_attempt_edit(const struct gm_attempt *attempt, const struct gm_study *study,
                               const struct gm_result *baseline)
{
    const struct gm_rule *rule = attempt->rule;
    struct gm_edit edit = {.study = study,
                           .before = study->trace,
                           .liveness =
                               attempt->may_assume && !rule->trade_off ? study->looped : study->proved,
                           .baseline = baseline,
                           .variant = attempt->variant,
                           .may_assume = attempt->may_assume,
                           .finding = {.rule = rule->name, .fix = rule->fix}};
    rewrite(&edit, rule, attempt->key);
    return edit;
}
