/* gpumem import, with scripts in place of the programs that it runs. */
#include "tests/cli/program.h"

#define DUMP "tests/data/import/renderdoc/vulkan.dump"
#define LINES "tests/data/import/gfxr/vulkan.jsonl.zst"

static void write_program(const char *name, const char *body)
{
    g_autofree char *text = g_strconcat("#!/bin/bash\n", body, "\n", NULL);
    work_write(name, text);
    shell_ok("chmod +x %s", name);
}

Test(import_command, a_dump_becomes_a_trace_that_every_model_runs)
{
    struct outcome outcome = shell("gpumem import " DUMP " -o t.yaml --credit 'Me: CC0'");
    cr_assert_eq(outcome.status, 0);
    assert_has(outcome.err, "frames: 1, passes: 2, draws: 4");
    assert_has(work_text("t.yaml"), "Me: CC0");
    cr_assert_eq(json_array_size(json_at(shell_json("gpumem compare t.yaml --format json"), "runs")), 3);
    shell_ok("mkdir again; gpumem import <(cat " DUMP ") -o again/t.yaml --credit 'Me: CC0' --jobs 1;"
             "cmp t.yaml again/t.yaml && cmp t.geometry again/t.geometry");
}

Test(import_command, frames_takes_a_number_or_a_range)
{
    assert_has(shell("gpumem import " LINES " --frames 2-3 -o t.yaml").err, "frames: 2, passes: 4");
    assert_has(shell("gpumem import " LINES " --frames 2 -o t.yaml").err, "frames: 1, passes: 2");
    assert_has(shell("gpumem import " LINES " -o t.yaml").err, "warning: frames before the last, left out");
    assert_refused("gpumem import " LINES " --frames 3-2 -o t.yaml", "rising range");
    assert_refused("gpumem import " LINES " --frames 0 -o t.yaml", "counted from 1");
    assert_refused("gpumem import " DUMP " --frames 1 -o t.yaml", "--frames does not apply");
}

Test(import_command, bad_usage_is_refused_and_writes_nothing)
{
    assert_refused("gpumem import " DUMP, "gpumem import CAPTURE -o TRACE.yaml");
    assert_refused("gpumem import absent.rdc -o t.yaml", "absent.rdc");
    assert_refused("gpumem import traces/blur.yaml -o t.yaml", "this is not a RenderDoc capture");
    assert_refused("touch empty; gpumem import empty -o t.yaml", "this is not a RenderDoc capture");
    assert_refused("head -c 9999 " DUMP " >cut; gpumem import cut -o t.yaml", "cut:");
    assert_refused("gpumem import --exporter " DUMP, "takes no capture");
    cr_assert_null(work_text("t.yaml"));
    cr_assert_eq(shell("cp " DUMP " own; gpumem import own -o own").status, 2);
    shell_ok("cmp own " DUMP);
}

Test(import_command, the_exporter_is_built_in)
{
    shell_ok("gpumem import --exporter | cmp - scripts/renderdoc_export.py");
}

Test(import_command, a_capture_goes_through_the_exporter_and_leaves_nothing_behind)
{
    write_program(
        "python",
        "[ $# = 3 ] && exit; grep -c 'def export_file' <<<$3 >ran; echo 'progress 0.5 replaying'; cp " DUMP
        " \"${@: -1}\"");
    shell_ok("echo RDOC >a.rdc; mkdir tmp; TMPDIR=$PWD/tmp GPUMEM_PYTHON=./python gpumem import a.rdc -o "
             "t.yaml && rmdir tmp");
    cr_assert_str_eq(work_text("ran"), "1\n");
    assert_has(work_text("t.yaml"), "albedo");
}

Test(import_command, a_capture_that_cannot_replay_names_the_other_route)
{
    write_program("python", "[ $# = 3 ] && exit; echo 'API is unsupported' >&2; exit 1");
    work_write("a.rdc", "RDOC");
    assert_refused("GPUMEM_PYTHON=./python gpumem import a.rdc -o t.yaml",
                   "a.rdc: RenderDoc cannot replay it here: API is unsupported");
    assert_refused("GPUMEM_PYTHON=./python gpumem import a.rdc -o t.yaml", "gpumem import --exporter");
    assert_refused("GPUMEM_PYTHON=./absent gpumem import a.rdc -o t.yaml", "python3-renderdoc");
}

Test(import_command, a_recording_goes_through_either_version_of_the_converter)
{
    work_write("a.gfxr", "GFXR");
    write_program("gfxrecon-convert", "[ \"$1 $2\" = '--format jsonl' ] && cp " LINES " \"$4\"");
    shell_ok("PATH=$PWD:$PATH gpumem import a.gfxr -o new.yaml");
    write_program("gfxrecon-convert", "[ \"$1\" = --output ] && cp " LINES " \"$2\"");
    shell_ok("PATH=$PWD:$PATH gpumem import a.gfxr -o old.yaml && cmp old.yaml new.yaml");
    write_program("gfxrecon-convert", "exit 3");
    assert_refused("PATH=$PWD:$PATH gpumem import a.gfxr -o t.yaml", "a.gfxr: gfxrecon-convert");
}
