/* Run-time choice of instruction set.
 *
 * A file named *_kernel.c is compiled once for each set, with GM_ISA naming it. It exports its symbols as
 * GM_KERNEL(name); a header declares them with GM_DECLARE_KERNEL, and callers take GM_PICK_KERNEL(name).
 * Every version must give the same results. */
#ifndef GM_BASE_ISA_H
#define GM_BASE_ISA_H

#include <glib.h>

enum gm_isa { GM_ISA_BASELINE, GM_ISA_AVX2, GM_ISA_AVX512 };

/* The best set that this processor has, or a lesser one that GPUMEM_ISA names. Call it outside hot loops. */
enum gm_isa gm_isa(void);

#define GM_KERNEL(name) G_PASTE(name##_, GM_ISA)

#ifdef __x86_64__
#define GM_DECLARE_KERNEL(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define GM_PICK_KERNEL(name) \
    (gm_isa() == GM_ISA_AVX512 ? &name##_avx512 : gm_isa() == GM_ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define GM_DECLARE_KERNEL(type, name) extern type name##_baseline
#define GM_PICK_KERNEL(name) (&name##_baseline)
#endif

#endif
