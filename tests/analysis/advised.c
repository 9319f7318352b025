#include "tests/analysis/advised.h"

static GSList *kept;

const struct gm_advice *advise_accepting(const struct gm_trace *trace, const char *description,
                                         const char *accepted)
{
    struct gm_config config = make_config(description);
    struct gm_advice_options options = {.accepted = accepted ? (const char *const[]){accepted, NULL} : NULL};
    g_autoptr(GError) error = NULL;
    struct gm_advice *advice = gm_advise(trace, &config, &options, &error);
    cr_assert(advice, "%s", error ? error->message : "");
    kept = g_slist_prepend(kept, advice);
    return advice;
}

const struct gm_advice *advise(const struct gm_trace *trace, const char *config)
{
    return advise_accepting(trace, config, NULL);
}

const struct gm_finding *find_finding(const struct gm_advice *advice, const char *request)
{
    for (guint i = 0; i < advice->findings->len; i++)
        if (gm_finding_matches(&g_array_index(advice->findings, struct gm_finding, i), request))
            return &g_array_index(advice->findings, struct gm_finding, i);
    return NULL;
}

const struct gm_finding *finding(const struct gm_advice *advice, const char *request)
{
    const struct gm_finding *found = find_finding(advice, request);
    cr_assert(found, "no finding %s", request);
    return found;
}

const struct gm_boundary *boundary(const struct gm_advice *advice, const char *first, const char *second)
{
    for (guint i = 0; i < advice->boundaries->len; i++) {
        const struct gm_boundary *found = &g_array_index(advice->boundaries, struct gm_boundary, i);
        if (!strcmp(found->first, first) && !strcmp(found->second, second))
            return found;
    }
    cr_assert_fail("no boundary between %s and %s", first, second);
    return NULL;
}

uint32_t lossless_count(const struct gm_advice *advice)
{
    uint32_t count = 0;
    for (guint i = 0; i < advice->findings->len; i++)
        count += !g_array_index(advice->findings, struct gm_finding, i).assumes;
    return count;
}

double total_saving(const struct gm_advice *advice)
{
    return advice->before->stats[GM_STAT_TOTAL_BYTES] - advice->after->stats[GM_STAT_TOTAL_BYTES];
}
