/* A pseudo-random victim, from one sequence for the cache that is the same in every run. */
#ifndef GM_MEMORY_POLICY_RANDOM_H
#define GM_MEMORY_POLICY_RANDOM_H

#include "models/memory/policy/policy.h"

#define gm_random_hit(set, way) ((void)0)
#define gm_random_fill(set, way) ((void)0)

static inline uint32_t gm_random_replace(struct gm_set set, uint32_t *random)
{
    *random = *random * 1664525U + 1013904223U;
    return (uint32_t)((uint64_t)*random * set.ways >> 32);
}

#endif
