#include "sim/base/isa.h"

#include <stdbool.h>

static enum gm_isa best_supported(void)
{
#ifdef __x86_64__
    bool avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
    if (avx2)
        return avx512 ? GM_ISA_AVX512 : GM_ISA_AVX2;
#endif
    return GM_ISA_BASELINE;
}

enum gm_isa gm_isa(void)
{
    const char *limit = g_getenv("GPUMEM_ISA");
    if (g_strcmp0(limit, "baseline") == 0)
        return GM_ISA_BASELINE;
    enum gm_isa best = best_supported();
    return g_strcmp0(limit, "avx2") == 0 ? MIN(best, GM_ISA_AVX2) : best;
}
