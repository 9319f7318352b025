/* What libFuzzer calls. Each tests/fuzz/NAME.c is a target for scripts/fuzz. */
#ifndef GM_TESTS_FUZZ_H
#define GM_TESTS_FUZZ_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

/* An input is read or refused, never both or neither; a refusal names it. */
static inline void assert_outcome(bool read, const GError *error)
{
    g_assert_true(read != (error != NULL));
    g_assert_true(read || *error->message);
}

#endif
