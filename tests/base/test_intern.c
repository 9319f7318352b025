#include "sim/base/intern.h"
#include "tests/support/support.h"

/* Enough texts to grow the table, so that the leak checker would see an old one lost. */
Test(intern, equal_texts_share_one_lasting_copy)
{
    const char *first = gm_intern("text 0");
    for (int i = 1; i < 5000; i++) {
        g_autofree char *text = g_strdup_printf("text %d", i);
        cr_assert_neq(gm_intern(text), first);
    }
    cr_assert_eq(gm_intern("text 0"), first);
    cr_assert_str_eq(first, "text 0");
}
