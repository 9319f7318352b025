/* What a replacement policy works with.
 *
 * A policy NAME is a header here and an entry of list.h. Its functions are inlined into the cache:
 *
 *     void gm_NAME_hit(struct gm_set set, uint32_t way);
 *     void gm_NAME_fill(struct gm_set set, uint32_t way);                an empty way gets a line
 *     uint32_t gm_NAME_replace(struct gm_set set, uint32_t *random);     picks the way of a full set that
 * does
 */
#ifndef GM_MEMORY_POLICY_POLICY_H
#define GM_MEMORY_POLICY_POLICY_H

#include <stdint.h>

/* Masks are in the granules of the line's chunk. */
struct gm_line {
    uint32_t valid;
    uint32_t dirty; /* whole sectors; 0 in an empty way */
    uint32_t owner; /* the gm_owner of the last write */
    uint16_t policy[2];
};

struct gm_set_body {
    uint32_t line_count; /* ways that are not empty */
    uint32_t policy[3];
    struct gm_line lines[];
};

/* The policy's words are 0 at first. */
struct gm_set {
    uint32_t *tags;
    struct gm_set_body *body;
    uint32_t ways;
};

#endif
