/* DRAM: channels, banks and rows. */
#ifndef GM_MEMORY_DRAM_H
#define GM_MEMORY_DRAM_H

#include "models/memory/stream.h"
#include "sim/base/key.h"

/* Section "dram". */
struct gm_dram_config {
    uint32_t standard, channels;
    double energy_pj_per_byte;
};

extern const struct gm_key gm_dram_keys[];

/* Whether the keys fit each other. The error's text names the cause, and its caller adds the place. */
bool gm_dram_config_check(const struct gm_dram_config *config, GError **error);

double gm_dram_peak_bytes_per_ns(const struct gm_dram_config *config);

#endif
