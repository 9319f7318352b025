#include "sim/cli/cli.h"
#include "sim/report/json.h"

static bool print_listing(const struct gm_cli *cli, struct gm_table *table, json_t *document, const char *key,
                          GError **error)
{
    json_auto_t *owned = document;
    if (cli->format != GM_REPORT_JSON)
        return gm_cli_print_table(cli, table, error);
    if (!gm_table_select(table, cli->columns, error))
        return false;
    json_object_set_new(owned, key, gm_table_json(table));
    gm_json_print(cli->out, json_incref(owned));
    return true;
}

static bool list_presets(const struct gm_cli *cli, GError **error)
{
    g_autoptr(GmTable) table = gm_table_new();
    gm_table_column(table, "name", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "model", NULL, GM_UNIT_TEXT);
    gm_table_column(table, "l2_bytes", "L2", GM_UNIT_CAPACITY);
    gm_table_column(table, "peak_gb_per_s", "GB/s", GM_UNIT_REAL);
    gm_table_column(table, "description", NULL, GM_UNIT_TEXT);
    for (uint32_t i = 0; gm_preset_name(i); i++) {
        struct gm_config config;
        if (!gm_config_load(&config, gm_preset_name(i), error))
            return false;
        gm_table_text(table, config.name);
        gm_table_text(table, gm_model_name(config.pipeline.model));
        gm_table_number(table, (double)config.caches[GM_LEVEL_L2].size_bytes);
        gm_table_number(table, gm_dram_peak_bytes_per_ns(&config.dram));
        gm_table_text(table, config.description);
    }
    return print_listing(cli, table, json_object(), "presets", error);
}

static void add_meaning(struct gm_table *table, const struct gm_key *key)
{
    g_autoptr(GString) meaning = g_string_new(key->meaning);
    for (uint32_t i = 0; key->choice && key->choice(i); i++)
        g_string_append_printf(meaning, "%s%s%s", i ? "|" : " [", key->choice(i),
                               key->choice(i + 1) ? "" : "]");
    gm_table_text(table, meaning->str);
}

static bool list_keys(const struct gm_cli *cli, const struct gm_config *config, GError **error)
{
    g_autoptr(GmTable) table = gm_table_new();
    const char *const columns[] = {"key", "value", "unit", "used", "meaning"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gm_table_column(table, columns[i], NULL, GM_UNIT_TEXT);
    for (const struct gm_setting *setting = gm_settings(); setting->path; setting++) {
        gm_table_text(table, setting->path);
        if (cli->format == GM_REPORT_TABLE) {
            g_autofree char *value = gm_config_text(config, setting, false);
            gm_table_text(table, value);
        } else {
            gm_table_setting(table, config, setting);
        }
        gm_table_text(table, setting->key->unit);
        gm_table_flag(table, gm_config_uses(config, setting));
        add_meaning(table, setting->key);
    }
    if (cli->format == GM_REPORT_TABLE && cli->header && !cli->columns) {
        gm_print_paragraph(cli->out, 0, "%s: %s", config->name,
                           config->description ? config->description : "");
        fputc('\n', cli->out);
    }
    return print_listing(cli, table,
                         json_pack("{so so}", "name", gm_json_text(config->name), "description",
                                   gm_json_text(config->description)),
                         "keys", error);
}

static enum gm_exit show(struct gm_cli *cli, GError **error)
{
    bool wants_keys = cli->config_given || cli->model_given || *cli->set;
    bool shown = wants_keys ? list_keys(cli, cli->configs, error) : list_presets(cli, error);
    return shown ? GM_EXIT_DONE : GM_EXIT_BAD_INPUT;
}

const struct gm_cli_command gm_config_command = {
    .name = "config",
    .operands = "[NAME]",
    .summary = "The presets, or every key of one config",
    .description =
        "NAME is a preset or a config file. Each key comes with its value, unit and meaning, and with "
        "whether a run of this config can depend on it.",
    .examples = "gpumem config\n"
                "gpumem config mobile\n"
                "gpumem config desktop --model dcr --set caches.l2.size=8MiB --columns key,value",
    .max_operands = 1,
    .takes = GM_CLI_DEVICE | GM_CLI_DEVICE_OPERAND | GM_CLI_REPORT,
    .run = show,
};
