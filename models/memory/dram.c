/* Maps accesses to runs in channels, and adds the background load. */
#include "models/memory/dram.h"

#include "models/memory/dram_channel.h"
#include "sim/base/integers.h"

#include <math.h>

/* bank_row_column gives each bank this many consecutive rows, as an 8 Gb LPDDR5 die does. */
#define ROW_BITS 15

/* The background load streams through two buffers of its own, far above any resource. */
#define BACKGROUND_CHUNK 0xf0000000U
#define BACKGROUND_CHUNKS 0x4000U

/* After the GPU has left DRAM alone for this long, earlier background traffic cannot affect it. */
#define BACKGROUND_MEMORY_PS 20000000

struct gm_dram {
    const struct gm_dram_controller *controller;
    struct gm_dram_channel *channels;
    uint32_t channel_count, mapping;
    uint32_t interleave_shift, burst_shift, row_shift, bank_shift;
    gm_ps latency_ps;
    int32_t prepaid_bytes[2]; /* what earlier bursts carried beyond their accesses' bytes */
    struct {
        gm_ps period_ps, next_ps;
        double write_share, owed_writes;
        uint32_t sent[2];
    } background;
};

static uint32_t shift_of(double power_of_two)
{
    return (uint32_t)ilogb(power_of_two);
}

static struct gm_dram_rules rules_of(const struct gm_dram_config *config, const struct gm_dram_device *device)
{
    /* Rounded up, so that no run beats the peak. */
    gm_ps burst_ps = (gm_ps)ceil(device->burst_length * 1e6 / device->data_rate_mtps);
    gm_ps written_ps = gm_ps_of(device->cwl_ns) + burst_ps;
    int32_t depth = (int32_t)config->queue_bursts;
    return (struct gm_dram_rules){
        .burst_ps = burst_ps,
        .spacing_ps = (gm_ps)((double)burst_ps * device->same_group_bursts),
        .rcd_ps = {gm_ps_of(device->rcd_ns), gm_ps_of(device->rcd_write_ns)},
        .data_ps = {gm_ps_of(device->cl_ns) + burst_ps, written_ps},
        .close_ps = {gm_ps_of(device->rtp_ns), written_ps + gm_ps_of(device->wr_ns)},
        .turn_ps = {gm_ps_of(device->rtw_ns), written_ps + gm_ps_of(device->wtr_ns)},
        .rp_ps = gm_ps_of(device->rp_ns),
        .ras_ps = gm_ps_of(device->ras_ns),
        .rrd_ps = gm_ps_of(MAX(device->rrd_ns, device->row_commands_ns)),
        .faw_ps = gm_ps_of(device->faw_ns),
        .rfc_ps = gm_ps_of(device->rfc_ns),
        .refi_ps = gm_ps_of(device->refi_ns),
        .bank_count = (uint32_t)(device->bank_groups * device->banks_per_group),
        .group_mask = (uint32_t)device->bank_groups - 1,
        .group_banks = UINT64_MAX / ((UINT64_C(1) << (uint32_t)device->bank_groups) - 1),
        .queue_bursts = depth,
        .drain_from_bursts = depth * 4 / 5 + 1,
        .drain_to_bursts = (depth - 1) / 5,
    };
}

struct gm_dram *gm_dram_new(const struct gm_dram_config *config)
{
    struct gm_dram_device device = gm_dram_device_of(config);
    struct gm_dram_rules rules = rules_of(config, &device);
    struct gm_dram *dram = g_new(struct gm_dram, 1);
    *dram = (struct gm_dram){
        .controller = GM_PICK_KERNEL(gm_dram_controller),
        .channels = g_aligned_alloc(config->channels, sizeof(struct gm_dram_channel),
                                    _Alignof(struct gm_dram_channel)),
        .channel_count = config->channels,
        .mapping = config->mapping,
        .interleave_shift = shift_of((double)config->interleave_bytes),
        .burst_shift = shift_of(gm_dram_burst_bytes(config)),
        .row_shift = shift_of(device.row_bytes),
        .bank_shift = shift_of(rules.bank_count),
        .latency_ps = gm_ps_of(config->latency_ns),
        .background = {.next_ps = GM_NEVER_PS, .write_share = config->background_write_share},
    };
    if (config->background_gb_per_s > 0) {
        dram->background.period_ps = MAX(gm_ps_of(GM_CHUNK_BYTES / config->background_gb_per_s), 1);
        dram->background.next_ps = 0;
    }
    for (uint32_t i = 0; i < config->channels; i++)
        dram->controller->init(&dram->channels[i], &rules, i);
    return dram;
}

void gm_dram_free(struct gm_dram *dram)
{
    for (uint32_t i = 0; i < dram->channel_count; i++)
        g_free(dram->channels[i].all_runs);
    g_aligned_free(dram->channels);
    g_free(dram);
}

/* A number below `count` that depends on every bit of `value` (Fibonacci hashing). */
static inline uint32_t spread(uint32_t value, uint32_t count)
{
    return (uint32_t)((uint64_t)(value * 0x9e3779b9U) * count >> 32);
}

static inline struct gm_dram_place locate(const struct gm_dram *dram, uint64_t address)
{
    uint64_t unit = address >> dram->interleave_shift, stripe = unit / dram->channel_count;
    uint64_t within = stripe << dram->interleave_shift | (address - (unit << dram->interleave_shift));
    uint32_t page = (uint32_t)(within >> dram->row_shift), bank_count = 1U << dram->bank_shift;
    struct gm_dram_place place = {
        .channel = (uint32_t)(unit % dram->channel_count),
        .bank = page & (bank_count - 1),
        .row = page >> dram->bank_shift,
        .column_bytes = (uint32_t)within & ((1U << dram->row_shift) - 1),
    };
    if (dram->mapping == GM_MAPPING_HASHED) {
        place.bank ^= spread(place.row, bank_count);
        place.channel += spread((uint32_t)stripe, dram->channel_count);
        place.channel -= place.channel >= dram->channel_count ? dram->channel_count : 0;
    } else if (dram->mapping == GM_MAPPING_BANK_ROW_COLUMN) {
        place.bank = page >> ROW_BITS & (bank_count - 1);
        place.row = (page >> (ROW_BITS + dram->bank_shift) << ROW_BITS) | (page & ((1U << ROW_BITS) - 1));
    }
    return place;
}

struct gm_dram_place gm_dram_locate(const struct gm_dram *dram, uint64_t address)
{
    return locate(dram, address);
}

/* The bursts that carry `size_bytes` of the given granules. A granule takes a whole burst; bytes that stand
 * for less than their granules share bursts with their neighbours in the stream. */
static inline int32_t bursts_of(struct gm_dram *dram, uint32_t granules, uint32_t size_bytes, bool write)
{
    if (1U << dram->burst_shift > GM_GRANULE_BYTES &&
        size_bytes == gm_bit_count(granules) * GM_GRANULE_BYTES) {
        uint32_t pairs = (granules | granules >> 1) & 0x55555555;
        return (int32_t)gm_bit_count(dram->burst_shift == 6 ? pairs : (pairs | pairs >> 2) & 0x11111111);
    }
    int32_t owed_bytes = (int32_t)size_bytes - dram->prepaid_bytes[write];
    int32_t bursts = (owed_bytes + (1 << dram->burst_shift) - 1) >> dram->burst_shift;
    dram->prepaid_bytes[write] = (bursts << dram->burst_shift) - owed_bytes;
    return bursts;
}

static inline gm_ps submit_run(struct gm_dram *dram, uint64_t address, int32_t bursts, bool write,
                               gm_ps now_ps, struct gm_dram_ticket *ticket)
{
    if (!bursts)
        return now_ps;
    struct gm_dram_place place = locate(dram, address);
    const struct gm_dram_request request = {ticket, now_ps, place.bank, place.row, bursts, write};
    return dram->controller->add(&dram->channels[place.channel], &request);
}

/* For an interleave below a chunk: a run for each piece, with its share of the bytes. */
static gm_ps submit_pieces(struct gm_dram *dram, const struct gm_access *access, gm_ps now_ps,
                           struct gm_dram_ticket *ticket)
{
    const bool write = access->op != GM_OP_READ;
    const uint32_t piece_granules = (1U << dram->interleave_shift) / GM_GRANULE_BYTES;
    uint32_t left = access->granules, left_bytes = access->bytes;
    gm_ps room_ps = now_ps;
    while (left) {
        uint32_t first = (uint32_t)__builtin_ctz(left) & ~(piece_granules - 1);
        uint32_t granules = left & ((1U << piece_granules) - 1) << first;
        uint32_t size_bytes = left_bytes * gm_bit_count(granules) / gm_bit_count(left);
        uint64_t address = (uint64_t)access->chunk * GM_CHUNK_BYTES + (uint64_t)first * GM_GRANULE_BYTES;
        gm_ps piece_ps =
            submit_run(dram, address, bursts_of(dram, granules, size_bytes, write), write, now_ps, ticket);
        room_ps = MAX(room_ps, piece_ps);
        left &= ~granules;
        left_bytes -= size_bytes;
    }
    return room_ps;
}

static inline gm_ps submit(struct gm_dram *dram, const struct gm_access *access, gm_ps now_ps,
                           struct gm_dram_ticket *ticket)
{
    const bool write = access->op != GM_OP_READ;
    if (1U << dram->interleave_shift < GM_CHUNK_BYTES)
        return submit_pieces(dram, access, now_ps, ticket);
    return submit_run(dram, (uint64_t)access->chunk * GM_CHUNK_BYTES,
                      bursts_of(dram, access->granules, access->bytes, write), write, now_ps, ticket);
}

static void submit_background(struct gm_dram *dram, gm_ps now_ps)
{
    dram->background.next_ps = MAX(dram->background.next_ps, now_ps - BACKGROUND_MEMORY_PS);
    for (; dram->background.next_ps <= now_ps; dram->background.next_ps += dram->background.period_ps) {
        dram->background.owed_writes += dram->background.write_share;
        bool write = dram->background.owed_writes >= 1;
        dram->background.owed_writes -= write;
        struct gm_access access = {
            .chunk = BACKGROUND_CHUNK + write * BACKGROUND_CHUNKS +
                     dram->background.sent[write]++ % BACKGROUND_CHUNKS,
            .granules = UINT32_MAX,
            .bytes = GM_CHUNK_BYTES,
            .op = write ? GM_OP_WRITE : GM_OP_READ,
        };
        submit(dram, &access, dram->background.next_ps, NULL);
    }
}

gm_ps gm_dram_submit(struct gm_dram *dram, const struct gm_access *accesses, size_t count, bool write,
                     gm_ps now_ps, struct gm_dram_ticket *ticket)
{
    if (now_ps >= dram->background.next_ps)
        submit_background(dram, now_ps);
    gm_ps room_ps = now_ps;
    for (size_t first = 0; first < count; first += 64) {
        /* Reads and writes are mixed at random, so they are told apart without a branch. */
        uint64_t wanted = 0;
        for (size_t i = MIN(count, first + 64); i-- > first;)
            wanted = wanted << 1 | ((accesses[i].op != GM_OP_READ) == write);
        for (; wanted; wanted &= wanted - 1) {
            gm_ps access_ps =
                submit(dram, &accesses[first + (size_t)__builtin_ctzll(wanted)], now_ps, ticket);
            room_ps = MAX(room_ps, access_ps);
        }
    }
    return room_ps;
}

gm_ps gm_dram_wait(struct gm_dram *dram, struct gm_dram_ticket *ticket)
{
    if (!ticket->channels)
        return 0;
    for (; ticket->channels; ticket->channels &= ticket->channels - 1) {
        int channel = __builtin_ctzll(ticket->channels);
        if (ticket->waiting_runs[channel])
            dram->controller->settle(&dram->channels[channel], ticket);
    }
    gm_ps done_ps = ticket->done_ps + dram->latency_ps;
    ticket->done_ps = 0;
    return done_ps;
}

gm_ps gm_dram_drain(struct gm_dram *dram)
{
    gm_ps end_ps = 0;
    for (uint32_t i = 0; i < dram->channel_count; i++) {
        gm_ps channel_ps = dram->controller->drain(&dram->channels[i]);
        end_ps = MAX(end_ps, channel_ps);
    }
    return end_ps;
}

struct gm_dram_counts gm_dram_counts(const struct gm_dram *dram)
{
    struct gm_dram_counts counts = {0};
    for (uint32_t i = 0; i < dram->channel_count; i++) {
        const struct gm_dram_channel *channel = &dram->channels[i];
        counts.bursts += channel->bursts;
        counts.activates += channel->activates;
        counts.read_bursts += channel->read_bursts;
        counts.read_latency_ns += channel->read_latency_ps / 1000;
    }
    counts.read_latency_ns += (double)counts.read_bursts * gm_ns_of(dram->latency_ps);
    return counts;
}
