/* The controller reads until its write queue passes a watermark or no read waits, and writes until that queue
 * is nearly empty and a read waits. Precharges and activates are placed in hindsight, as early as their run's
 * arrival and the bank allow, when the run is served. */
#include "models/memory/dram_channel.h"

/* A difference in `order` that puts a run before all that wait. */
#define LONG_AGO (1U << 24)

#define HOT static inline __attribute__((always_inline))

void gm_dram_channel_init(struct gm_dram_channel *channel, const struct gm_dram_rules *rules, uint32_t index)
{
    *channel = (struct gm_dram_channel){.rules = *rules, .index = index, .refresh_ps = rules->refi_ps};
    channel->next.start_ps = GM_NEVER_PS;
    for (uint32_t bank = 0; bank < GM_DRAM_MAX_BANKS; bank++)
        channel->banks[bank] =
            (struct gm_dram_bank){.row = GM_DRAM_CLOSED, .group = (uint8_t)(bank & rules->group_mask)};
    for (uint32_t i = 0; i < 4; i++)
        channel->activates_ps[i] = -rules->faw_ps;
    /* Two full queues of single bursts, one run arriving, and what a turn hands back. */
    size_t count = 2 * (size_t)rules->queue_bursts + 8;
    channel->all_runs = channel->spare_runs = g_new0(struct gm_dram_run, count);
    for (size_t i = 1; i < count; i++)
        channel->all_runs[i - 1].next = &channel->all_runs[i];
}

void gm_dram_channel_clear(struct gm_dram_channel *channel)
{
    g_free(channel->all_runs);
}

HOT uint32_t lowest_bank(uint64_t banks)
{
    return (uint32_t)__builtin_ctzll(banks);
}

/* When work on the bank can begin for a run that needs another row. */
HOT gm_ps row_change_ps(const struct gm_dram_channel *channel, const struct gm_dram_bank *bank,
                        const struct gm_dram_run *run)
{
    return MAX(MAX(run->arrival_ps, channel->turned_ps), bank->free_ps);
}

/* Follows each change to a bank or its first run. */
HOT void review_bank(struct gm_dram_channel *channel, uint32_t index)
{
    struct gm_dram_bank *bank = &channel->banks[index];
    const struct gm_dram_run *run = bank->runs[channel->writing];
    bank->misses = run->row != bank->row;
    gm_ps opened_ps = row_change_ps(channel, bank, run) +
                      (bank->row == GM_DRAM_CLOSED ? 0 : channel->rules.rp_ps) +
                      channel->rules.rcd_ps[channel->writing];
    bank->ready_ps = bank->misses ? opened_ps : run->arrival_ps;
    bank->order = run->order;
}

static void review_banks(struct gm_dram_channel *channel)
{
    for (uint64_t banks = channel->waiting_banks[channel->writing]; banks; banks &= banks - 1)
        review_bank(channel, lowest_bank(banks));
}

/* Puts a new run at `link` in its bank's list. The caller fills in the rest. */
HOT struct gm_dram_run *insert_run(struct gm_dram_channel *channel, bool write, uint32_t bank, struct gm_dram_run **link, int32_t bursts)
{
    struct gm_dram_run *run = channel->spare_runs;
    channel->spare_runs = run->next;
    run->next = *link;
    run->bursts = bursts;
    *link = run;
    channel->waiting_bursts[write] += bursts;
    channel->waiting_banks[write] |= UINT64_C(1) << bank;
    return run;
}

/* The run of `banks` that can start first; among equals, the oldest. */
HOT struct gm_dram_choice choose(const struct gm_dram_channel *channel, uint64_t banks)
{
    /* Times from here fit in 32 bits, so time and age make one key. */
    const gm_ps base_ps = MAX(channel->early_end_ps, channel->now_ps - INT32_MAX / 2);
    const gm_ps opened_ps = MAX(base_ps, channel->activate_ps + channel->rules.rcd_ps[channel->writing]);
    const gm_ps group_ps = MAX(base_ps, channel->late_end_ps);
    const gm_ps floors_ps[4] = {base_ps, opened_ps, group_ps, MAX(opened_ps, group_ps)};
    const uint32_t busy_group = channel->lanes[channel->late].bank & channel->rules.group_mask;
    uint64_t best = UINT64_MAX;
    do {
        const struct gm_dram_bank *bank = &channel->banks[lowest_bank(banks)];
        gm_ps start_ps = MAX(bank->ready_ps, floors_ps[bank->misses + 2 * (bank->group == busy_group)]);
        best = MIN(best, (uint64_t)(start_ps - base_ps) << 32 | (bank->order - channel->next_order));
    } while (banks &= banks - 1);
    return (struct gm_dram_choice){base_ps + (gm_ps)(best >> 32), best % GM_DRAM_MAX_BANKS};
}

HOT void choose_next(struct gm_dram_channel *channel)
{
    uint64_t banks = channel->waiting_banks[channel->writing];
    channel->next = banks ? choose(channel, banks) : (struct gm_dram_choice){GM_NEVER_PS, 0};
}

HOT void activate(struct gm_dram_channel *channel, struct gm_dram_bank *bank, uint32_t row)
{
    const struct gm_dram_rules *rules = &channel->rules;
    gm_ps time_ps = MAX(bank->ready_ps - rules->rcd_ps[channel->writing], channel->activate_ps);
    channel->activates_ps[channel->activates++ % 4] = time_ps;
    channel->activate_ps =
        MAX(time_ps + rules->rrd_ps, channel->activates_ps[channel->activates % 4] + rules->faw_ps);
    bank->row = row;
    bank->free_ps = time_ps + rules->ras_ps;
}

/* Follows each change to a lane. */
HOT void sort_lanes(struct gm_dram_channel *channel)
{
    const struct gm_dram_lane *lanes = channel->lanes;
    channel->late = lanes[1].end_ps > lanes[0].end_ps;
    channel->early_end_ps = MIN(lanes[0].end_ps, lanes[1].end_ps);
    channel->late_end_ps = MAX(lanes[0].end_ps, lanes[1].end_ps);
}

/* Gives the free lane to a run, and returns its end. */
HOT gm_ps occupy_lane(struct gm_dram_channel *channel, struct gm_dram_choice choice, int32_t bursts)
{
    const struct gm_dram_rules *rules = &channel->rules;
    struct gm_dram_lane *lane = &channel->lanes[!channel->late], *other = &channel->lanes[channel->late];
    gm_ps end_ps = choice.start_ps + bursts * rules->spacing_ps;
    if (rules->spacing_ps < 2 * rules->burst_ps && rules->group_mask && other->end_ps > choice.start_ps) {
        /* The gaps are shorter than a burst, so the two runs slow each other down. */
        gm_ps shared_ps = MIN(end_ps, other->end_ps) - choice.start_ps;
        gm_ps delay_ps = shared_ps * (2 * rules->burst_ps - rules->spacing_ps) / rules->spacing_ps;
        end_ps += delay_ps;
        other->end_ps += delay_ps;
    }
    *lane = (struct gm_dram_lane){.start_ps = choice.start_ps, .bank = choice.bank, .end_ps = end_ps};
    sort_lanes(channel);
    return end_ps;
}

/* Serves the first run of a bank, or its first `limit_bursts`. */
HOT void serve(struct gm_dram_channel *channel, struct gm_dram_choice choice, int32_t limit_bursts)
{
    const struct gm_dram_rules *rules = &channel->rules;
    const bool write = channel->writing;
    struct gm_dram_bank *bank = &channel->banks[choice.bank];
    struct gm_dram_run *run = bank->runs[write];
    int32_t bursts = MIN(run->bursts, limit_bursts);
    if (run->row != bank->row)
        activate(channel, bank, run->row);
    gm_ps last_ps = occupy_lane(channel, choice, bursts) - rules->spacing_ps;
    bank->free_ps = MAX(bank->free_ps, last_ps + rules->close_ps[write]);
    channel->waiting_bursts[write] -= bursts;
    if (bursts == run->bursts) {
        if (run->ticket) {
            run->ticket->done_ps = MAX(run->ticket->done_ps, last_ps + rules->data_ps[write]);
            run->ticket->waiting_runs[channel->index]--;
            channel->read_bursts += (uint64_t)bursts;
            channel->read_latency_ps +=
                (double)(bursts * ((choice.start_ps + last_ps) / 2 + rules->data_ps[write] - run->asked_ps));
        }
        bank->runs[write] = run->next;
        run->next = channel->spare_runs;
        channel->spare_runs = run;
    } else {
        run->bursts -= bursts;
    }
    if (bank->runs[write])
        review_bank(channel, choice.bank);
    else
        channel->waiting_banks[write] &= ~(UINT64_C(1) << choice.bank);
}

/* Hands back the bursts that a lane has not begun at `time_ps`. Their ticket keeps the time that it was
 * given. */
static void cut_lane(struct gm_dram_channel *channel, struct gm_dram_lane *lane, gm_ps time_ps)
{
    const struct gm_dram_rules *rules = &channel->rules;
    gm_ps left_ps = lane->end_ps - MAX(time_ps, lane->start_ps + 1);
    if (left_ps < rules->spacing_ps)
        return;
    int32_t bursts = (int32_t)(left_ps / rules->spacing_ps);
    struct gm_dram_bank *bank = &channel->banks[lane->bank];
    struct gm_dram_run *rest = insert_run(channel, channel->writing, lane->bank, &bank->runs[channel->writing], bursts);
    rest->ticket = NULL;
    rest->arrival_ps = 0;
    rest->row = bank->row;
    rest->order = channel->next_order - LONG_AGO + lane->bank;
    review_bank(channel, lane->bank);
    lane->end_ps -= bursts * rules->spacing_ps;
    bank->free_ps = MAX(bank->free_ps - bursts * rules->spacing_ps,
                        lane->end_ps - rules->spacing_ps + rules->close_ps[channel->writing]);
}

/* Ends the present direction's work at `time_ps`. A row that is being opened by then still gets one burst,
 * and a precharge that has gone out stays done. */
static void interrupt(struct gm_dram_channel *channel, gm_ps time_ps)
{
    const struct gm_dram_rules *rules = &channel->rules;
    const bool write = channel->writing;
    cut_lane(channel, &channel->lanes[0], time_ps);
    cut_lane(channel, &channel->lanes[1], time_ps);
    sort_lanes(channel);
    for (uint64_t banks = channel->waiting_banks[write]; banks; banks &= banks - 1) {
        uint32_t index = lowest_bank(banks);
        struct gm_dram_bank *bank = &channel->banks[index];
        if (!bank->misses)
            continue;
        if (MAX(bank->ready_ps - rules->rcd_ps[write], channel->activate_ps) < time_ps) {
            serve(channel, choose(channel, UINT64_C(1) << index), 1);
        } else if (bank->row != GM_DRAM_CLOSED && row_change_ps(channel, bank, bank->runs[write]) < time_ps) {
            bank->free_ps = row_change_ps(channel, bank, bank->runs[write]) + rules->rp_ps;
            bank->row = GM_DRAM_CLOSED;
        }
    }
}

static void block_lanes(struct gm_dram_channel *channel, gm_ps until_ps)
{
    channel->lanes[0] = channel->lanes[1] = (struct gm_dram_lane){.start_ps = until_ps, .end_ps = until_ps};
    sort_lanes(channel);
}

static void turn(struct gm_dram_channel *channel, gm_ps time_ps)
{
    const struct gm_dram_rules *rules = &channel->rules;
    interrupt(channel, time_ps);
    gm_ps turned_ps = channel->late_end_ps;
    if (channel->late_end_ps > channel->lanes[channel->late].start_ps)
        turned_ps += MAX(rules->turn_ps[channel->writing] - rules->spacing_ps, 0);
    block_lanes(channel, MAX(time_ps, turned_ps));
    channel->writing = !channel->writing;
    channel->now_ps = channel->turned_ps = time_ps;
    review_banks(channel);
}

/* Makes the last refresh that is due by `time_ps`: an idle channel has no use for the ones before. */
static void refresh(struct gm_dram_channel *channel, gm_ps time_ps)
{
    const struct gm_dram_rules *rules = &channel->rules;
    gm_ps start_ps = time_ps - (time_ps - channel->refresh_ps) % rules->refi_ps;
    channel->refresh_ps = start_ps + rules->refi_ps;
    interrupt(channel, start_ps);
    for (uint32_t i = 0; i < rules->bank_count; i++)
        start_ps = MAX(start_ps, channel->banks[i].free_ps);
    gm_ps end_ps = start_ps + rules->rp_ps + rules->rfc_ps;
    for (uint32_t i = 0; i < rules->bank_count; i++) {
        channel->banks[i].row = GM_DRAM_CLOSED;
        channel->banks[i].free_ps = end_ps;
    }
    block_lanes(channel, MAX(channel->late_end_ps, start_ps));
    review_banks(channel);
}

/* When the queue that is being served holds at most `bursts`, if no more of its runs start. */
HOT gm_ps shrunk_ps(const struct gm_dram_channel *channel, int32_t bursts)
{
    int32_t room = bursts - channel->waiting_bursts[channel->writing];
    gm_ps alone_ps = channel->late_end_ps - (room + 1) * channel->rules.spacing_ps;
    gm_ps both_ps = (alone_ps + channel->early_end_ps - channel->rules.spacing_ps) >> 1;
    return room < 0 ? GM_NEVER_PS : MAX(channel->now_ps, MAX(alone_ps, both_ps));
}

/* When the controller changes direction, if nothing else starts or arrives. */
HOT gm_ps turn_ps(const struct gm_dram_channel *channel)
{
    if (!channel->waiting_bursts[!channel->writing])
        return GM_NEVER_PS;
    if (channel->writing)
        return shrunk_ps(channel, channel->rules.drain_to_bursts);
    return channel->waiting_bursts[true] >= channel->rules.drain_from_bursts ? channel->now_ps
                                                                             : shrunk_ps(channel, 0);
}

/* Serves the next run, or makes the turn or refresh that comes before it. */
static void step(struct gm_dram_channel *channel, gm_ps turning_ps)
{
    if (turning_ps <= channel->next.start_ps)
        turn(channel, turning_ps);
    else if (channel->next.start_ps >= channel->refresh_ps)
        refresh(channel, channel->next.start_ps);
    else
        serve(channel, channel->next, INT32_MAX);
    choose_next(channel);
}

/* Takes the next step if it comes before `until_ps`, and returns whether it did. */
HOT bool step_before(struct gm_dram_channel *channel, gm_ps until_ps)
{
    gm_ps turning_ps = turn_ps(channel);
    if (MIN(turning_ps, channel->next.start_ps) >= until_ps)
        return false;
    step(channel, turning_ps);
    return true;
}

/* A run joins the last one of its row. Failing that, it goes first if its row is still open. */
HOT struct gm_dram_run **place_of(const struct gm_dram_channel *channel, struct gm_dram_bank *bank,
                                  bool write, uint32_t row)
{
    struct gm_dram_run **link = &bank->runs[write], **after_row = NULL;
    if (!*link)
        return link;
    for (; *link; link = &(*link)->next)
        after_row = (*link)->row == row ? &(*link)->next : after_row;
    if (after_row)
        return after_row;
    bool open = row == bank->row && (write != channel->writing ||
                                     channel->now_ps <= row_change_ps(channel, bank, bank->runs[write]));
    return open ? &bank->runs[write] : link;
}

gm_ps gm_dram_channel_add(struct gm_dram_channel *channel, bool write, uint32_t bank, uint32_t row,
                          int32_t bursts, gm_ps now_ps, struct gm_dram_ticket *ticket)
{
    if (now_ps > channel->now_ps) {
        while (step_before(channel, now_ps))
            continue;
        channel->now_ps = now_ps;
    }
    struct gm_dram_run *run = insert_run(channel, write, bank, place_of(channel, &channel->banks[bank], write, row), bursts);
    run->ticket = ticket;
    run->arrival_ps = channel->now_ps;
    run->asked_ps = now_ps;
    run->row = row;
    run->order = channel->next_order | bank;
    channel->next_order += GM_DRAM_MAX_BANKS;
    channel->bursts += (uint64_t)bursts;
    if (write == channel->writing) {
        review_bank(channel, bank);
        struct gm_dram_choice choice = choose(channel, UINT64_C(1) << bank);
        channel->next = choice.start_ps < channel->next.start_ps ? choice : channel->next;
    }

    gm_ps room_ps;
    do {
        if (write == channel->writing)
            room_ps = shrunk_ps(channel, channel->rules.queue_bursts);
        else
            room_ps =
                channel->waiting_bursts[write] <= channel->rules.queue_bursts ? channel->now_ps : GM_NEVER_PS;
    } while (step_before(channel, room_ps));
    return channel->now_ps = room_ps;
}

void gm_dram_channel_settle(struct gm_dram_channel *channel, const struct gm_dram_ticket *ticket)
{
    while (ticket->waiting_runs[channel->index])
        step_before(channel, GM_NEVER_PS);
}

gm_ps gm_dram_channel_drain(struct gm_dram_channel *channel)
{
    while (step_before(channel, GM_NEVER_PS))
        continue;
    return channel->late_end_ps - channel->rules.spacing_ps + channel->rules.data_ps[channel->writing];
}
