/* Whatever config is read can be written, and reads back to the same text. */
#include "sim/config/config.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct gm_config config, copy;
    g_autoptr(GError) error = NULL;
    bool read = gm_config_parse(&config, "in.yaml", (const char *)data, size_bytes, &error);
    assert_outcome(read, error);
    if (!read)
        return 0;
    g_autofree char *first = gm_config_file_text(&config);
    gm_config_parse(&copy, "out.yaml", first, strlen(first), &error);
    g_assert_no_error(error);
    g_autofree char *second = gm_config_file_text(&copy);
    g_assert_cmpstr(first, ==, second);
    return 0;
}
