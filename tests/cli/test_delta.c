#include "tests/cli/program.h"

#define SCENE "--passes 2 --geometry 40000 --size 100x50 --hit-rate 0.5 --samples 4"

Test(delta_command, run_repeats_the_numbers_of_an_emitted_scene)
{
    json_t *delta = shell_json("gpumem delta " SCENE " --emit scene --format json");
    cr_assert_eq(number_at(delta, "formula.imr_bytes"), 2 * 5000 * 4 * 2 * 12 * 0.5);
    cr_assert_eq(number_at(delta, "formula.tbr_bytes"), 4 * 40000 + 5000 * 4 * 9);
    cr_assert_eq(number_at(delta, "formula.delta"), (340000 - 480000) / 4.0);
    assert_near(number_at(delta, "simulated.delta"), -35000, 0.005);
    json_t *run = shell_json("gpumem run scene.yaml -c scene.config.yaml --model imr --format json");
    cr_assert_eq(number_at(run, "dram.total_bytes"),
                 number_at(delta, "simulated.imr_bytes") + number_at(delta, "simulated.other_bytes.imr"));
}

Test(delta_command, a_trace_runs_on_the_default_device_with_its_settings)
{
    const char *options = "traces/blur.yaml --resolution 320x180 --set caches.l2.size=64KiB --format json";
    json_t *delta = shell_json("gpumem delta %s", options), *runs = shell_json("gpumem compare %s", options);
    cr_assert_eq(number_at(delta, "simulated.tbr_bytes"), number_at(runs, "runs.1.dram.total_bytes"));
    cr_assert_eq(number_at(delta, "simulated.dcr_bytes"), number_at(runs, "runs.2.dram.total_bytes"));
}

Test(delta_command, every_format_carries_the_answer)
{
    assert_has(shell_ok("gpumem delta " SCENE " --crossover g"), "IMR wins above it");
    assert_has(shell_ok("gpumem delta " SCENE " --crossover G --columns crossover.formula --format csv"),
               "\n75000\n");
    const char *page = shell_ok("gpumem delta " SCENE " --format html");
    assert_has(page, "Simulated boundary");
    assert_has(page, "Separate resolves");
    const char *sample = "gpumem delta --sample 5 --size 64x64 --range G=4000..40000 --range P=1..3";
    cr_assert_str_eq(shell_ok("%s --format csv | wc -l", sample), "6\n");
    cr_assert_eq(number_at(shell_json("%s --format json", sample), "right_verdicts"), 5);
    assert_has(shell_ok("%s --format html", sample), "5 of 5 scenes");
}

Test(delta_command, the_fit_finds_the_ideal_devices_own_coefficients)
{
    json_t *fit = shell_json("gpumem delta --fit 16 --size 160x90 -c ideal traces/gbuffer-split.yaml "
                             "--resolution 160x90 --format json");
    assert_near(number_at(fit, "coefficients.imr.A"), 1, 0.1);
    assert_near(number_at(fit, "coefficients.tbr.L"), 1, 0.1);
    cr_assert_lt(number_at(fit, "traces.fitted_formula.error.tbr.worst"), 0.1);
    cr_assert_gt(number_at(fit, "traces.delta_formula.error.tbr.worst"), 0.1);
}

Test(delta_command, contradictions_are_refused)
{
    assert_refused("gpumem delta --passes 3", "--geometry is missing");
    assert_refused("gpumem delta --case c", "--case: 'c' is not one of a, b");
    assert_refused("gpumem delta --case a --hit-rate 90", "write 90%");
    assert_refused("gpumem delta --case a --samples 3", "3 is not a power of two");
    assert_refused("gpumem delta --sample 4 --range S=3..3", "3 is not a power of two");
    assert_refused("gpumem delta --case a --size 32768x32768", "pixels");
    assert_refused("gpumem delta traces/blur.yaml --passes 3", "does not go with a trace");
    assert_refused("gpumem delta traces/blur.yaml --crossover P", "cannot be varied");
    assert_refused("gpumem delta --sample 4 -c mobile --range H=0..1", "H is measured");
    assert_refused("gpumem delta --sample 4 --range P=4..2", "ends below its start");
}
