/* Past each limit of the readers, the refusal is quick and small. */
#include "tests/cli/program.h"

/* The sanitizers' shadow memory does not fit under a cap on address space. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || __has_feature(address_sanitizer) || \
    __has_feature(thread_sanitizer)
#define CAPS "ulimit -t 20"
#else
#define MEMORY_IS_CAPPED
#define CAPS "ulimit -t 1 -v 300000"
#endif

static void assert_over(const char *arguments, const char *message)
{
    g_autofree char *command = g_strdup_printf(CAPS "; gpumem run --jobs 1 %s", arguments);
    assert_refused(command, message);
}

static void assert_trace_over(const char *resources, const char *frames, const char *message)
{
    g_autofree char *text = g_strdup_printf("gpumem_trace: 1\nresources: {c: {format: rgba8, size: "
                                            "8192x8192}, b: {bytes: 4}, %s}\nframes: [%s]\n",
                                            resources, frames);
    work_write("t.yaml", text);
    assert_over("t.yaml", message);
}

static void assert_draw_over(const char *draws, const char *message)
{
    g_autofree char *frame = g_strdup_printf("{commands: {pass: p, color: c, draws: [%s]}}", draws);
    assert_trace_over("", frame, message);
}

/* The format takes the number of each item. The text lives as long as the test. */
static const char *repeated(const char *format, int count)
{
    static GString *texts[16];
    static size_t used;
    GString *text = texts[used++] = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, format, i, i);
    return text->str;
}

Test(limits, of_resources)
{
    assert_trace_over("a: {format: r8, size: 32769x1}", "", "limit of 32768");
    assert_trace_over("a: {format: r8, size: 1x1, layers: 2049}", "", "limit of 2048");
    assert_trace_over("a: {format: r8, size: 1x1, samples: 32}", "", "limit of 16");
    assert_trace_over("a: {format: rgba32f, size: 32768x32768, layers: 5}", "", "limit of 64 GiB");
    assert_trace_over(repeated("r%d: {bytes: 64GiB}, ", 2), "", "limit of 96 GiB");
    assert_trace_over(repeated("r%d: , ", 65535), "", "limit of 65536");
}

Test(limits, of_a_pass)
{
    assert_trace_over("", "{commands: {pass: p, size: 32768x32768, samples: 2}}",
                      "limit of 1073741824 samples");
    assert_trace_over("", "{commands: {pass: p, color: [c, c, c, c, c, c, c, c, c]}}", "limit of 8");
    assert_draw_over("{triangles: 1e9}", "limit of 100000000");
    assert_draw_over("{triangles: 1e6, instances: 101}", "limit of 100000000 primitives");
    assert_draw_over("{triangles: 1e6, amplification: 1e3}", "limit of 300000000 vertices");
    assert_draw_over("{triangles: 1, overdraw: 1001}", "limit of 1000");
    assert_draw_over("{triangles: 1, output_bytes: 4097}", "limit of 4KiB");
    assert_draw_over("{triangles: 1e7, output_bytes: 4096}", "limit of 16 GiB");
    assert_draw_over("{fullscreen: true, instances: 1e6}", "pixels");
    g_autofree char *bindings = g_strdup_printf("{triangles: 1, reads: [%s]}", repeated("b, ", 4097));
    assert_draw_over(bindings, "limit of 4096");
}

Test(limits, of_frames_commands_and_draws)
{
    assert_trace_over("", "{repeat: 1e6, commands: []}, {commands: []}", "limit of 1000000 frames");
    g_autofree char *commands =
        g_strdup_printf("&f {commands: [%s]}, %s", repeated("{present: c}, ", 1000), repeated("*f, ", 250));
    assert_trace_over("", commands, "limit of 250000 commands");
    g_autofree char *draws = g_strdup_printf("{commands: [&p {pass: p, color: c, draws: [%s]}, %s]}",
                                             repeated("{triangles: 1}, ", 1000), repeated("*p, ", 1000));
    assert_trace_over("", draws, "limit of 1000000 draws");
    g_autofree char *bindings =
        g_strdup_printf("{commands: {pass: p, color: c, draw_defaults: {reads: [%s]}, draws: [%s]}}",
                        repeated("b, ", 4000), repeated("{triangles: 1}, ", 4001));
    assert_trace_over("", bindings, "limit of 16000000 bindings");
    assert_trace_over("", "{commands: {readback: b, mode: async, slots: 65}}", "limit of 64");
    assert_trace_over("",
                      "{repeat: 1e6, commands: [&p {present: c}, *p, *p, *p, *p, *p, *p, *p, *p, *p, *p]}",
                      "limit is 10000000");
    g_autofree char *rings =
        g_strdup_printf("{commands: [%s]}", repeated("{readback: r%d, mode: async}, ", 65));
    assert_trace_over(repeated("r%d: {bytes: 4}, ", 65), rings, "limit of 64");
}

Test(limits, of_yaml)
{
    assert_trace_over("", repeated("[", 100000), "limit of 32");
    g_autoptr(GString) bomb = g_string_new("&a0 [x, x]");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(bomb, ", &a%d [*a%d, *a%d]", i + 1, i, i);
    assert_trace_over("", bomb->str, "aliases expand");
    g_autofree char *merges =
        g_strdup_printf("&a {%s}, %s", repeated("k%d: 1, ", 1000), repeated("{<<: *a}, ", 2001));
    assert_trace_over("", merges, "limit of 2000000 keys");
    shell_ok("truncate -s 257M large.yaml");
    assert_over("large.yaml", "limit of 256 MiB");
    assert_over("traces/blur.yaml -c large.yaml", "limit of 1 MiB");
}

Test(limits, of_configs_and_sweeps)
{
    assert_over("traces/blur.yaml --set caches.l2.size=1TiB", "above the limit");
    assert_over("traces/blur.yaml --set caches.l2.size=4GiB", "limit of");
    assert_over("traces/blur.yaml --frames 1000001", "limit of 1000000");
    assert_over("traces/blur.yaml --resolution 32769x1", "limit of 32768");
    work_write("c.yaml", "{gpumem_config: 1, extends: c.yaml}");
    assert_over("traces/blur.yaml -c c.yaml", "limit of 16 configs");
    assert_refused(
        CAPS
        "; gpumem sweep traces/blur.yaml --vary gpu.clock_mhz=1..2000:+1 --vary gpu.shader_lanes=1..2000:+1",
        "at most 1000000 points");
    assert_refused(CAPS "; gpumem delta --sample 100001", "limit of 100000");
}

#ifdef MEMORY_IS_CAPPED
Test(limits, of_the_machines_memory)
{
    assert_over("traces/blur.yaml --set caches.l2.size=1GiB --set caches.l3.size=1GiB -o out",
                "out of memory");
    cr_assert_str_empty(shell_ok("find . -name '.gpumem-*' -o -name out"));
}
#endif

Test(limits, of_captured_data)
{
    work_write("t.yaml", "gpumem_trace: 1\ngeometry: {file: t.geometry, checksum: a}\n");
    shell_ok("printf 'gpumemG1\\1\\0\\0\\0\\4\\0\\0\\0\\1\\0\\0\\0\\377\\377\\377\\377' >t.geometry");
    assert_over("t.yaml", "limit of 4 GiB");
    shell_ok("printf 'gpumemG1\\1\\0\\0\\0\\4\\0\\0\\0\\1\\0\\0\\0\\377\\377\\377\\77' >t.geometry; printf x "
             ">>t.geometry");
    assert_over("t.yaml", "t.geometry");
    work_write("t.yaml", "gpumem_trace: 1\nresources: {d: {format: d32f, size: 32768x32768}}\n"
                         "depth_images: {resource: d, depth: 1}\n");
    assert_over("t.yaml", "limit of 256 MiB");
}
