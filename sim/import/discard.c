/* No shader runs, so the share of fragments that one discards is found from the samples that the capture
 * counted. A discard changes the depth that later draws meet, so all shares are adjusted together, frame
 * after frame. */
#include "sim/import/renderdoc.h"
#include "sim/raster/raster.h"

#include <math.h>

enum { ROUNDS = 16, PRECISION = 100000 };

/* One captured draw, which may have become several. */
struct fit {
    double counted, simulated;
    double kept; /* 1 - the discard share */
};

static struct fit *fit_of(GHashTable *fits, const struct gm_draw *draw)
{
    return draw->may_discard ? gm_id_table_get(fits, draw->event) : NULL;
}

static void simulate(const struct gm_trace *trace, GHashTable *fits)
{
    /* A raster remembers passes, which must not change under it. */
    struct gm_raster *raster = gm_raster_new(trace, 0);
    gm_raster_begin_frame(raster, 0);
    for (struct gm_command *command = trace->commands; command < trace->commands + trace->command_count;
         command++) {
        uint32_t draw_count = command->kind == GM_COMMAND_PASS ? command->pass.draw_count : 0;
        for (uint32_t i = 0; i < draw_count; i++) {
            const struct fit *fit = fit_of(fits, &command->pass.draws[i]);
            if (fit)
                command->pass.draws[i].discard = round((1 - fit->kept) * PRECISION) / PRECISION;
        }
        const struct gm_raster_pass *result = gm_raster_command(raster, command);
        for (uint32_t i = 0; i < draw_count; i++) {
            struct fit *fit = fit_of(fits, &command->pass.draws[i]);
            if (fit)
                fit->simulated += (double)result->draws[i].samples_passed;
        }
        if (result)
            gm_raster_pass_unref(result);
    }
    gm_raster_free(raster);
}

/* Returns whether any share changed. Later rounds take smaller steps, because clumps make the count jump. */
static bool adjust(GHashTable *fits, uint32_t round)
{
    const double tolerance = 0.001;
    GHashTableIter iterator;
    void *value;
    bool changed = false;
    for (g_hash_table_iter_init(&iterator, fits); g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct fit *fit = value;
        double ratio = fit->simulated > 0 ? fit->counted / fit->simulated : fit->counted > 0 ? 2 : 1;
        double kept = MIN(fit->kept * pow(ratio, round < ROUNDS / 2 ? 1 : 0.5), 1);
        kept = fabs(ratio - 1) > tolerance ? ceil(kept * PRECISION) / PRECISION : fit->kept;
        changed |= kept != fit->kept;
        *fit = (struct fit){.counted = fit->counted, .kept = kept};
    }
    return changed;
}

void gm_fit_discards(struct gm_builder *builder, const json_t *counts)
{
    const struct gm_trace *trace = builder->trace;
    g_autoptr(GHashTable) fits = gm_id_table_new(g_free);
    GM_EACH_FACT(count, counts, "")
    gm_id_table_put(
        fits, gm_fact_u64(count, "0"),
        g_memdup2(&(struct fit){.counted = (double)gm_fact_u64(count, "1"), .kept = 1}, sizeof(struct fit)));
    bool unsettled = false;
    for (const struct gm_command *command = trace->commands; command < trace->commands + trace->command_count;
         command++)
        for (uint32_t i = 0; command->kind == GM_COMMAND_PASS && i < command->pass.draw_count; i++) {
            struct gm_draw *draw = &command->pass.draws[i];
            unsettled |= fit_of(fits, draw) != NULL;
            if (draw->may_discard && !fit_of(fits, draw))
                gm_builder_note(
                    builder,
                    "draws that can discard but have no count of samples passed, taken to discard nothing");
        }

    for (uint32_t round = 0; unsettled && round < ROUNDS; round++) {
        gm_import_progress(builder->options, "finding discard shares", (double)round / ROUNDS);
#pragma omp parallel
#pragma omp single
        simulate(trace, fits);
        unsettled = adjust(fits, round);
    }
}
