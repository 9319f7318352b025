/* Small scenes for the raster tests. */
#ifndef GM_TESTS_RASTER_SCENE_H
#define GM_TESTS_RASTER_SCENE_H

#include "tests/support/support.h"

#define EVERY_NEED (GM_NEED_TESTED | GM_NEED_VISIBLE | GM_NEED_UNCULLED | GM_NEED_TOUCHES)

#define ONE_TRIANGLE "indices: [0, 1, 2], "

/* The last pass of a trace's first frame. It lives until the next is made. */
struct scene {
    const struct gm_trace *trace;
    const struct gm_pass *pass;
    const struct gm_raster_pass *raster;
};

struct scene rasterise(const struct gm_trace *trace);

/* One pass that clears a target `color` and a target `depth` of the given format and keys, then draws. */
struct gm_trace *one_pass(const char *depth_format, const char *target_keys, const char *draws);

/* On 64x64 pixels with d24s8. */
struct scene small_scene(const char *draws, ...) G_GNUC_PRINTF(1, 2);

/* Sums a count, or the blocks of a mask, over one draw's fragments. */
uint64_t sum_field(struct scene scene, uint32_t draw, size_t offset_bytes, bool is_mask);
#define sum_of(scene, draw, field) sum_field(scene, draw, offsetof(struct gm_fragment, field), false)
#define blocks_of(scene, draw, field) sum_field(scene, draw, offsetof(struct gm_fragment, field), true)

#define assert_count(actual, expected) assert_near(actual, expected, 0)
#define assert_passed(scene, draw, expected) \
    assert_count((scene).raster->draws[draw].samples_passed, expected)

#endif
