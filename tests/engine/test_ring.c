#include "tests/support/support.h"

static struct gm_scene scene_at(int64_t frame, uint32_t epoch)
{
    return (struct gm_scene){.frame = frame, .epoch = epoch, .direction = {0, 0, -1}};
}

static enum gm_ring_count finish(struct gm_ring_state *state, uint32_t slot, struct gm_scene now)
{
    cr_assert_eq(state->slots[slot].state, GM_SLOT_IN_FLIGHT);
    gm_ring_complete(state, slot);
    cr_assert_eq(state->slots[slot].state, GM_SLOT_CONSUMABLE);
    enum gm_ring_count outcome = gm_ring_collect(state, slot, &now, false, true);
    cr_assert_eq(state->slots[slot].state, GM_SLOT_FREE);
    return outcome;
}

static uint32_t request(struct gm_ring_state *state, struct gm_scene now)
{
    return gm_ring_request(state, &now);
}

static const struct gm_ring three_slots = {
    .slots = 3, .max_age_frames = 4, .max_distance = 2, .min_direction_cosine = 0.9};

Test(ring, three_slots_event_for_event)
{
    struct gm_ring_state state;
    gm_ring_init(&state, &three_slots);
    cr_assert_eq(request(&state, scene_at(10, 4)), 0);
    cr_assert_eq(request(&state, scene_at(11, 4)), 1);
    cr_assert_eq(request(&state, scene_at(12, 4)), 2);
    cr_assert_eq(request(&state, scene_at(13, 4)), GM_NONE);

    cr_assert_eq(finish(&state, 2, scene_at(13, 4)), GM_RING_PUBLISHED);
    cr_assert_eq(state.published.frame, 12);
    cr_assert_eq(finish(&state, 0, scene_at(13, 4)), GM_RING_SUPERSEDED);
    cr_assert_eq(state.published.frame, 12);
    cr_assert_eq(request(&state, scene_at(14, 4)), 0);

    /* The new epoch cancels 11, but its slot is not free until its copy is done. */
    cr_assert_eq(request(&state, scene_at(15, 5)), 2);
    cr_assert_eq(request(&state, scene_at(16, 5)), GM_NONE);
    cr_assert_eq(finish(&state, 1, scene_at(16, 5)), GM_RING_OLD_EPOCH);
    cr_assert_eq(state.published.frame, 12);
    gm_ring_clear(&state);
}

Test(ring, a_failed_or_unpolled_result_only_frees_its_slot)
{
    struct gm_ring_state state;
    const struct gm_scene now = scene_at(1, 0);
    gm_ring_init(&state, &three_slots);
    for (int failed = 0; failed < 2; failed++) {
        cr_assert_eq(request(&state, scene_at(0, 0)), 0);
        gm_ring_complete(&state, 0);
        cr_assert_eq(gm_ring_collect(&state, 0, &now, failed, failed),
                     failed ? GM_RING_FAILED : GM_RING_EXPIRED);
        cr_assert_eq(gm_ring_consume(&state, &now), GM_RING_NO_RESULT);
    }
    gm_ring_clear(&state);
}

Test(ring, each_kind_of_staleness_has_its_threshold)
{
    const struct {
        struct gm_frame frame;
        uint32_t fresh_frames;
        enum gm_ring_count reason;
    } cases[] = {
        {{.camera_direction = {0, 0, -1}}, 4, GM_RING_TOO_OLD},
        {{.camera_direction = {0, 0, -1}, .camera_step = {0.6, 0, 0.9}}, 1, GM_RING_TOO_FAR},
        {{.camera_direction = {3, 0, 4}, .camera_turn_deg = 10},
         2,
         GM_RING_TURNED}, /* acos 0.9 is 25.8 degrees */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct gm_ring_state state;
        gm_ring_init(&state, &three_slots);
        struct gm_scene now = gm_scene_of(&cases[i].frame, 0, 0, 0);
        finish(&state, request(&state, now), now);
        for (uint32_t age = 0; age <= cases[i].fresh_frames + 1; age++) {
            now = gm_scene_of(&cases[i].frame, age, age, 0);
            cr_assert_eq(gm_ring_consume(&state, &now),
                         age <= cases[i].fresh_frames ? GM_RING_PUBLISHED : cases[i].reason);
        }
        now.version++;
        cr_assert_eq(gm_ring_consume(&state, &now), GM_RING_SCENE_CHANGED);
        gm_ring_clear(&state);
    }
}
