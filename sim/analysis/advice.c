/* Lossless rules run until none finds more, each on the trace as the findings before it left it. What needs
 * an assumption or a sacrifice is then priced, one finding at a time, against that mended trace. */
#include "sim/analysis/boundaries.h"
#include "sim/analysis/price.h"
#include "sim/analysis/rule.h"

#define AS_POINTER(name) &gm_rule_##name,
static const struct gm_rule *const rules[] = {GM_RULES(AS_POINTER)};

enum phase {
    PHASE_PROVE,  /* apply what is lossless */
    PHASE_ACCEPT, /* apply what the user asked for */
    PHASE_OFFER,  /* list the rest */
};

struct advisor {
    const struct gm_advice_options *options;
    struct gm_advice *advice;
    struct gm_pricer *pricer;
    enum phase phase;
    uint64_t next_stamp;
    bool study_lends;
    GHashTable *too_large; /* names of passes whose merge would not fit on chip */
    GError *error;
};

/* Sites that share a finding. */
struct site_key {
    const char *name;
    uint32_t resource;
};

const char *gm_rule_name(uint32_t index)
{
    return index < G_N_ELEMENTS(rules) ? rules[index]->name : NULL;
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

static void rewrite(struct gm_edit *edit, const struct gm_rule *rule, struct site_key key)
{
    if (!key.name) {
        rule->rewrite(edit, &(struct gm_site){GM_NONE, GM_NONE, key.resource, NULL, NULL});
        return;
    }
    const GArray *namesakes = g_hash_table_lookup(edit->study->names, key.name);
    for (uint32_t i = 0; namesakes && i < namesakes->len; i++)
        rewrite_command(edit, rule, g_array_index(namesakes, uint32_t, i), key.resource);
}

bool gm_finding_matches(const struct gm_finding *finding, const char *request)
{
    if (!g_str_has_prefix(request, finding->rule))
        return false;
    const char *rest = request + strlen(finding->rule);
    return !*rest ||
           (*rest == ':' && (!g_strcmp0(rest + 1, finding->pass) || !g_strcmp0(rest + 1, finding->resource)));
}

static bool is_requested(const struct advisor *advisor, const struct gm_finding *finding)
{
    for (const char *const *request = advisor->options->accepted; *request; request++)
        if (gm_finding_matches(finding, *request))
            return true;
    return false;
}

static bool suits_phase(const struct advisor *advisor, const struct gm_finding *finding)
{
    return advisor->phase == PHASE_PROVE ? !finding->assumes
                                         : advisor->phase == PHASE_OFFER || is_requested(advisor, finding);
}

/* Gives the finding its price, and returns whether it stands. */
static bool judge(struct advisor *advisor, struct gm_edit *edit, const struct gm_study *next,
                  uint64_t first_stamp)
{
    struct gm_finding *finding = &edit->finding;
    struct gm_price price;
    if (!gm_price_edit(advisor->pricer, edit, next, first_stamp, &price, &advisor->error))
        return false;
    finding->saves = price.saves;
    if (edit->must_fit && price.overflows) {
        g_hash_table_add(advisor->too_large, (char *)finding->pass);
        return false;
    }
    if (edit->must_not_spill && price.spills)
        finding->assumes =
            "the pass overflows the tiler's geometry buffer, and a partial render needs memory "
            "for every attachment: cut its geometry first, or keep a fallback";
    if (advisor->phase != PHASE_PROVE && !finding->assumes && edit->liveness != edit->study->proved)
        finding->assumes =
            gm_words("no frame that the trace does not show reads what this one leaves in %s",
                     finding->resource ? gm_words("'%s'", finding->resource) : "these targets");
    /* Readback trades bytes and memory for time. */
    bool buys_time = edit->changes_readback && finding->assumes && price.answers_sooner;
    return (price.worthwhile || buys_time) && (advisor->phase == PHASE_PROVE) == !finding->assumes;
}

static void replace_study(struct advisor *advisor, struct gm_study *next)
{
    struct gm_advice *advice = advisor->advice;
    /* A trade-off may make captured data anew, as a resampled one does, and later versions borrow that. */
    if (advisor->study_lends)
        g_ptr_array_add(advice->lenders, advice->study);
    else
        gm_study_free(advice->study);
    advice->study = next;
    advisor->study_lends = advisor->phase == PHASE_ACCEPT;
}

/* Returns whether the trace changed. */
static bool try_site(struct advisor *advisor, const struct gm_rule *rule, struct site_key key,
                     uint32_t variant)
{
    struct gm_advice *advice = advisor->advice;
    bool assuming = advisor->phase != PHASE_PROVE && !rule->trade_off;
    struct gm_edit edit = {.study = advice->study,
                           .before = advice->study->trace,
                           .liveness = assuming ? advice->study->looped : advice->study->proved,
                           .baseline = advice->before,
                           .variant = variant,
                           .may_assume = advisor->phase != PHASE_PROVE,
                           .finding = {.rule = rule->name, .fix = rule->fix}};
    rewrite(&edit, rule, key);
    uint64_t first_stamp = advisor->next_stamp;
    struct gm_study *next = NULL;
    if (edit.after && suits_phase(advisor, &edit.finding))
        next = gm_edit_finish(&edit, &advisor->next_stamp);
    if (next && judge(advisor, &edit, next, first_stamp)) {
        edit.finding.applied = advisor->phase != PHASE_OFFER;
        g_array_append_val(advice->findings, edit.finding);
    }
    gm_edit_clear(&edit);
    if (edit.finding.applied)
        replace_study(advisor, next);
    else
        gm_study_free(next);
    return edit.finding.applied;
}

static void add_attachment_keys(GArray *keys, const struct gm_study *study, const char *name)
{
    const GArray *namesakes = g_hash_table_lookup(study->names, name);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < namesakes->len; i++) {
        const struct gm_command *command = &study->trace->commands[g_array_index(namesakes, uint32_t, i)];
        for (uint32_t slot = 0; command->kind == GM_COMMAND_PASS && slot <= GM_DEPTH_SLOT; slot++) {
            const struct gm_attachment *attachment = gm_pass_attachment(&command->pass, slot);
            if (attachment && g_hash_table_add(seen, &study->trace->resources[attachment->view.resource]))
                g_array_append_vals(keys, &(struct site_key){name, attachment->view.resource}, 1);
        }
    }
}

/* Keys outlive the edits that renumber commands. */
static GArray *site_keys(const struct gm_study *study, enum gm_site_kind kind)
{
    const struct gm_trace *trace = study->trace;
    GArray *keys = g_array_new(false, false, sizeof(struct site_key));
    if (kind == GM_SITE_TRACE)
        return g_array_append_vals(keys, &(struct site_key){NULL, GM_NONE}, 1);
    for (uint32_t i = 0; kind == GM_SITE_IMAGE && i < trace->resource_count; i++)
        if (trace->resources[i].format && study->users->pdata[i])
            g_array_append_vals(keys, &(struct site_key){NULL, i}, 1);
    for (uint32_t i = 0; kind != GM_SITE_IMAGE && i < trace->command_count; i++) {
        const char *name = trace->commands[i].name;
        if (g_array_index((GArray *)g_hash_table_lookup(study->names, name), uint32_t, 0) != i)
            continue;
        if (kind == GM_SITE_ATTACHMENT)
            add_attachment_keys(keys, study, name);
        else
            g_array_append_vals(keys, &(struct site_key){name, GM_NONE}, 1);
    }
    return keys;
}

static bool try_rule(struct advisor *advisor, const struct gm_rule *rule)
{
    g_autoptr(GArray) keys = site_keys(advisor->advice->study, rule->sites);
    bool changed = false;
    for (uint32_t i = 0; i < keys->len; i++) {
        bool done = false;
        for (uint32_t variant = 0; variant <= rule->more_variants && !done && !advisor->error; variant++)
            done = try_site(advisor, rule, g_array_index(keys, struct site_key, i), variant);
        changed |= done;
    }
    return changed;
}

static void show_progress(const struct advisor *advisor, double share_done)
{
    const struct gm_replay_options *replay = &advisor->options->replay;
    if (replay->see_progress)
        replay->see_progress(replay->context, share_done);
}

/* Rules that only save memory constrain the others, so they wait until those have finished. */
static void prove(struct advisor *advisor)
{
    advisor->phase = PHASE_PROVE;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
            if (!rules[i]->trade_off && !(changed && rules[i]->waits))
                while (try_rule(advisor, rules[i]))
                    changed = true;
    }
}

static void survey(struct advisor *advisor, enum phase phase)
{
    const size_t count = G_N_ELEMENTS(rules);
    advisor->phase = phase;
    for (size_t i = 0; i < count; i++) {
        if (phase == PHASE_OFFER)
            show_progress(advisor, (double)i / (double)count);
        try_rule(advisor, rules[i]);
    }
}

static int by_rank(const void *a, const void *b)
{
    const struct gm_finding *first = a, *second = b;
    const double keys[][2] = {{!first->assumes, !second->assumes},
                              {first->saves.bytes, second->saves.bytes},
                              {first->saves.ns, second->saves.ns},
                              {first->saves.memory_bytes, second->saves.memory_bytes}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] > keys[i][1] ? -1 : 1;
    return 0;
}

static void find(struct advisor *advisor, const struct gm_replay_options *replay)
{
    struct gm_advice *advice = advisor->advice;
    prove(advisor);
    if (advisor->options->accepted) {
        survey(advisor, PHASE_ACCEPT);
        prove(advisor);
    }
    advice->mended = advice->study->trace;
    if (advisor->error || (advice->findings->len && !gm_replay(advice->mended, &advice->before->config, 1,
                                                               replay, &advice->after, &advisor->error)))
        return;
    if (!advisor->options->lossless_only)
        survey(advisor, PHASE_OFFER);
    show_progress(advisor, 1);
    g_array_sort(advice->findings, by_rank);
    advice->boundaries = gm_find_boundaries(advice->study, advice->after, advisor->too_large);
}

struct gm_advice *gm_advise(const struct gm_trace *trace, const struct gm_config *config,
                            const struct gm_advice_options *options, GError **error)
{
    struct gm_replay_options replay = options->replay;
    replay.see_progress = NULL;
    struct gm_result *baseline;
    if (!gm_replay(trace, config, 1, &replay, &baseline, error))
        return NULL;
    uint64_t *stamps = g_new(uint64_t, trace->command_count);
    for (uint32_t i = 0; i < trace->command_count; i++)
        stamps[i] = i;
    struct gm_advice *advice = g_new0(struct gm_advice, 1);
    advice->findings = g_array_new(false, false, sizeof(struct gm_finding));
    advice->lenders = g_ptr_array_new_with_free_func((GDestroyNotify)gm_study_free);
    advice->before = advice->after = baseline;
    advice->study = gm_study_new(gm_trace_clone(trace), stamps);
    advice->hazards = g_array_ref(advice->study->hazards);

    g_autoptr(GHashTable) too_large = g_hash_table_new(g_str_hash, g_str_equal);
    struct advisor advisor = {.options = options,
                              .advice = advice,
                              .pricer = gm_pricer_new(advice->study, baseline, &replay),
                              .next_stamp = trace->command_count,
                              .too_large = too_large};
    find(&advisor, &replay);
    gm_pricer_free(advisor.pricer);
    if (advisor.error) {
        g_propagate_error(error, advisor.error);
        g_clear_pointer(&advice, gm_advice_free);
    }
    return advice;
}

void gm_advice_free(struct gm_advice *advice)
{
    if (advice->after != advice->before)
        gm_result_free(advice->after);
    gm_result_free(advice->before);
    g_clear_pointer(&advice->boundaries, g_array_unref);
    g_array_unref(advice->findings);
    g_array_unref(advice->hazards);
    gm_study_free(advice->study);
    g_ptr_array_unref(advice->lenders);
    g_free(advice);
}
