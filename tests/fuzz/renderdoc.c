/* RenderDoc's dumps. */
#include "tests/fuzz/capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    return check_import(gm_import_dump, data, size_bytes);
}
