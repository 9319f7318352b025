#include "sim/base/stats.h"

#define AS_TERM(id, name, meaning) {name, meaning},
#define AS_INFO(id, path, unit, scope, meaning) {path, unit, GM_SCOPE_##scope, meaning},

const struct gm_term gm_causes[GM_CAUSE_COUNT] = {GM_CAUSES(AS_TERM)};
const struct gm_term gm_stalls[GM_STALL_COUNT] = {GM_STALLS(AS_TERM)};
const struct gm_stat_info gm_stats[GM_STAT_COUNT] = {GM_STATS(AS_INFO)};
