/* What run and compare share: replaying one trace on some configs, and reporting it in any format. */
#ifndef GM_CLI_REPLAYS_H
#define GM_CLI_REPLAYS_H

#include "sim/cli/cli.h"

struct gm_replay_words {
    char *fps, *timeline;
    gboolean all, per_frame;
};

#define GM_REPLAY_OPTIONS(words)                                                                            \
    {"fps", 0, 0, G_OPTION_ARG_FILENAME, &(words).fps, "The frame rate to quote bandwidth at (default 60)", \
     "N"},                                                                                                  \
    {                                                                                                       \
        "all", 0, 0, G_OPTION_ARG_NONE, &(words).all, "Show every row, and the caches", NULL                \
    }

/* With one config it gives run's report, and with more compare's. */
enum gm_exit gm_cli_replay(struct gm_cli *cli, const struct gm_replay_words *words,
                           const struct gm_config *configs, uint32_t count, GError **error);

#endif
