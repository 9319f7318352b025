/* Whole frames under `ideal`, against arithmetic. */
#include "tests/support/support.h"

#define S SURFACE_BYTES

static void expect_totals(const char *path, double imr, double tbr, double dcr)
{
    const struct gm_trace *trace = read_trace(path);
    assert_near(simulate(trace, "ideal model=imr")->stats[GM_STAT_TOTAL_BYTES], imr, 1e-4);
    assert_near(simulate(trace, "ideal model=tbr")->stats[GM_STAT_TOTAL_BYTES], tbr, 1e-4);
    assert_near(simulate(trace, "ideal model=dcr")->stats[GM_STAT_TOTAL_BYTES], dcr, 1e-4);
    assert_near(simulate(trace, "ideal model=dcr dcr.strategy=batch")->stats[GM_STAT_TOTAL_BYTES], dcr, 1e-4);
}

Test(examples, blur)
{
    expect_totals("traces/blur.yaml", 4 * S, 5 * S, 4 * S);
}

Test(examples, gbuffer_split)
{
    expect_totals("traces/gbuffer-split.yaml", 11 * S, 9 * S, 9 * S);
}

Test(examples, gbuffer_merged)
{
    expect_totals("traces/gbuffer-merged.yaml", 11 * S, S, S);
}

Test(examples, msaa_inline)
{
    expect_totals("traces/msaa-inline.yaml", 17 * S, S, S);
}

static double without_fetch(const struct gm_result *result)
{
    assert_near(result->cause_bytes[GM_CAUSE_VERTEX_FETCH], 3 * 300000 * 32, 0);
    assert_near(result->cause_bytes[GM_CAUSE_INDEX_FETCH], 3 * 500000 * 3 * 4, 0);
    return result->stats[GM_STAT_TOTAL_BYTES] - result->cause_bytes[GM_CAUSE_VERTEX_FETCH] -
           result->cause_bytes[GM_CAUSE_INDEX_FETCH];
}

Test(examples, delta_case_a)
{
    const struct gm_trace *trace = read_trace("traces/delta-case-a.yaml");
    assert_near(
        without_fetch(simulate(trace, "ideal model=imr caches.color.hit_rate=0.1 caches.depth.hit_rate=0.1")),
        134369280, 1e-4);
    assert_near(
        without_fetch(simulate(trace, "ideal model=tbr caches.color.hit_rate=0.1 caches.depth.hit_rate=0.1")),
        113472000, 1e-4);
    assert_near(without_fetch(simulate(trace, "ideal model=dcr")), 3 * S, 1e-4);
}
