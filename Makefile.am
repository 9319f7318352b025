include $(srcdir)/sources.am

AUTOMAKE_OPTIONS = -Wno-portability
ARFLAGS = cr

AM_CPPFLAGS = -I$(srcdir) -I$(builddir) -D_GNU_SOURCE $(DEPS_CFLAGS) -DGM_PKGDATADIR='"$(pkgdatadir)"'
# Without contraction, floating-point results are the same on every instruction set.
language_flags = -std=c11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS)
AM_CFLAGS = $(language_flags) -Wall -Wextra -Wconversion -Wno-psabi $(WERROR)
AM_LDFLAGS = -Wl,--as-needed

bin_PROGRAMS = gpumem
gpumem_SOURCES = $(cli_sources)

noinst_LIBRARIES = libgpumem.a libbaseline.a
libgpumem_a_SOURCES = $(library_sources) $(headers)

# Each *_kernel.c is compiled once for each instruction set; sim/base/isa.h picks one at run time.
libbaseline_a_SOURCES = $(kernel_sources)
libbaseline_a_CFLAGS = $(AM_CFLAGS) -DGM_ISA=baseline
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(AM_CFLAGS) -DGM_ISA=avx2 -march=x86-64-v3
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(AM_CFLAGS) -DGM_ISA=avx512 -march=x86-64-v4
endif

# Kernels and the library call each other, so the archives are listed twice.
LDADD = $(noinst_LIBRARIES) $(noinst_LIBRARIES) $(DEPS_LIBS) -lm

# Files that are built into the program. FILE becomes FILE.inc, its bytes as a C initialiser list.
embedded_includes = $(embedded_files:%=%.inc) presets.inc
BUILT_SOURCES = $(embedded_includes)
CLEANFILES = $(embedded_includes) $(EXTRA_PROGRAMS)

$(embedded_files:%=%.inc): %.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# One {"name", text} row for each file of configs/.
presets.inc: $(presets) sources.am
	$(AM_V_GEN)for preset in $(basename $(notdir $(presets))); do \
	    printf '{"%s", (const unsigned char[]){\n#include "configs/%s.yaml.inc"\n0}},\n' $$preset $$preset; \
	done >$@

# Each bench/NAME.c is a program that only `make bench` needs.
EXTRA_PROGRAMS = $(bench_programs)

if HAVE_CRITERION
check_PROGRAMS = tests/unit
tests_unit_SOURCES = $(test_sources)
tests_unit_CFLAGS = $(language_flags) -Wall -Wno-psabi $(CRITERION_CFLAGS)
tests_unit_LDADD = $(LDADD) $(CRITERION_LIBS)

check-local: tests/unit gpumem
	GPUMEM=$(abs_builddir)/gpumem GPUMEM_SOURCE=$(abs_srcdir) tests/unit $(TEST_FLAGS)
else
check-local:
	@echo "The tests need Criterion (libcriterion-dev)." >&2; exit 1
endif

validate: gpumem
	$(srcdir)/scripts/validate ./gpumem

.PHONY: validate

EXTRA_DIST = $(other_files) $(fuzz_sources)

include $(srcdir)/bench.am
include $(srcdir)/install.am
