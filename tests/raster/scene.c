#include "tests/raster/scene.h"

struct scene rasterise(const struct gm_trace *trace)
{
    static struct scene last;
    struct gm_raster *raster = gm_raster_new(trace, EVERY_NEED);
    gm_raster_begin_frame(raster, 0);
    for (uint32_t index = 0; index < trace->frames[0].command_count; index++) {
        const struct gm_raster_pass *result = gm_raster_command(raster, &trace->commands[index]);
        if (result) {
            gm_raster_pass_unref(last.raster);
            last = (struct scene){trace, &trace->commands[index].pass, result};
        }
    }
    gm_raster_free(raster);
    return last;
}

struct gm_trace *one_pass(const char *depth_format, const char *target_keys, const char *draws)
{
    return parse_trace("{gpumem_trace: 1, resources: {color: {format: rgba8, %s}, depth: {format: %s, %s}},\n"
                       " frames: [{commands: [{pass: only, color: [{resource: color, load: clear}],\n"
                       "   depth: {resource: depth, load: clear}, draws: [%s]}]}]}",
                       target_keys, depth_format, target_keys, draws);
}

struct scene small_scene(const char *draws, ...)
{
    va_list arguments;
    va_start(arguments, draws);
    g_autofree char *text = g_strdup_vprintf(draws, arguments);
    va_end(arguments);
    return rasterise(one_pass("d24s8", "size: [64, 64]", text));
}

uint64_t sum_field(struct scene scene, uint32_t draw, size_t offset_bytes, bool is_mask)
{
    uint64_t sum = 0;
    for (uint32_t index = 0; index < scene.raster->fragment_count; index++) {
        const struct gm_fragment *fragment = &scene.raster->fragments[index];
        uint16_t value = G_STRUCT_MEMBER(uint16_t, fragment, offset_bytes);
        if (scene.raster->primitives[fragment->primitive].draw == draw)
            sum += is_mask ? __builtin_popcount(value) : value;
    }
    return sum;
}
