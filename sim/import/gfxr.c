/* GFXReconstruct's JSON lines to a trace. A first reading finds the frames; the second tracks objects,
 * records command buffers, and runs those that the chosen frames submit. */
#include "sim/import/gfxr.h"

#include "sim/import/lines.h"

enum { MAX_NESTING = 4, MAX_STEPS = 50000000 };

/* The first name that is a Vulkan call's, so that most lines need no parsing. Empty if there is none. */
static void name_of(const char *line, size_t size_bytes, char *name, size_t capacity)
{
    const char *start = line;
    do {
        const char *key = memmem(start, size_bytes - (size_t)(start - line), "\"name\"", 6);
        start = key ? key + 6 + strspn(key + 6, ": \"") : "";
    } while (*start && !g_str_has_prefix(start, "vk"));
    g_strlcpy(name, start, MIN(strcspn(start, "\"") + 1, capacity));
}

/* Version 0.9 prints floats that JSON has no words for, wherever a union or a don't-care field holds one. */
static json_t *parse(const char *line, size_t size_bytes, struct gm_where where, GError **error)
{
    json_error_t fault;
    json_t *record = json_loadb(line, size_bytes, JSON_DECODE_INT_AS_REAL, &fault);
    if (!record && g_utf8_validate(line, (gssize)size_bytes, NULL)) {
        g_autoptr(GRegex) unnumbered = g_regex_new("(?<=[:,\\[]) *-?(nan|inf)(?= *[,\\]}])", 0, 0, NULL);
        g_autofree char *mended =
            g_regex_replace_literal(unnumbered, line, (gssize)size_bytes, 0, "0", 0, NULL);
        record = json_loads(mended, JSON_DECODE_INT_AS_REAL, &fault);
    }
    if (!record)
        gm_fail(error, where, "%s%s", fault.text,
                where.line == 1
                    ? "; convert with `gfxrecon-convert --format jsonl`, which puts each call on a line"
                    : "");
    return record;
}

static bool survey(void *context, const char *line, size_t size_bytes, struct gm_where where, GError **error)
{
    struct gm_gfxr *reader = context;
    char name[64];
    name_of(line, size_bytes, name, sizeof name);
    reader->frame += gm_vulkan_is(name, "QueuePresent");
    if (where.line > 1 && !gm_vulkan_is(name, "MapMemory"))
        return true;
    json_auto_t *record = parse(line, size_bytes, where, error);
    const json_t *args = gm_fact(record, "vkFunc.args|function.args");
    if (args)
        gm_id_table_put(reader->mapped, gm_fact_u64(args, "memory|pMemoryMapInfo.memory"), reader);
    return record && (gm_fact(record, "header|vkFunc|function") ||
                      gm_fail(error, where, "these are not GFXReconstruct's JSON lines"));
}

static bool run_from(const struct gm_gfxr_call *calls, struct gm_gfxr *reader, const char *name,
                     const json_t *args)
{
    for (; calls->name; calls++)
        if (gm_vulkan_is(name, calls->name)) {
            calls->run(reader, args);
            return true;
        }
    return false;
}

static bool run_call(struct gm_gfxr *reader, const char *name, const json_t *args)
{
    return run_from(gm_gfxr_draw_calls, reader, name, args) ||
           run_from(gm_gfxr_descriptor_calls, reader, name, args) ||
           gm_vulkan_run(&reader->vulkan, name, args);
}

/* A copy from an image into linear memory that the program maps is for the CPU. */
static void mark_readback(struct gm_gfxr *reader, const json_t *args)
{
    const char *targets = "dstBuffer|pCopyImageToBufferInfo.dstBuffer|dstImage|pCopyImageInfo.dstImage";
    struct gm_object *target = gm_id_table_get(reader->builder.objects, gm_fact_u64(args, targets));
    if (target && (!target->resource.format || target->resource.linear) &&
        gm_id_table_get(reader->mapped, target->memory))
        target->cpu_reads = true;
}

static void track_labels(struct gm_gfxr *reader, const char *name, const json_t *args)
{
    GPtrArray *labels = reader->labels;
    if (strstr(name, "Begin"))
        g_ptr_array_add(labels,
                        g_strdup(gm_fact_text(args, "pLabelInfo.pLabelName|pMarkerInfo.pMarkerName")));
    else if (strstr(name, "End") && labels->len)
        g_ptr_array_remove_index(labels, labels->len - 1);
    reader->builder.marker = labels->len ? labels->pdata[labels->len - 1] : "";
}

static bool moves_no_data(const char *name)
{
    static const char *const words[] = {"Query",         "Timestamp",   "Event",
                                        "PushConstants", "Conditional", "BindShaders"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(name, words[i]))
            return true;
    return false;
}

static void run_command(struct gm_gfxr *reader, const char *name, const json_t *args)
{
    if (g_str_has_prefix(name, "vkCmdCopyImage"))
        mark_readback(reader, args);
    if (g_str_has_prefix(name, "vkCmdSet"))
        gm_set_dynamic_state(reader, args);
    else if (strstr(name, "DebugUtilsLabel") || strstr(name, "DebugMarker"))
        track_labels(reader, name, args);
    else if (!run_call(reader, name, args) && !moves_no_data(name))
        gm_builder_note_loss(&reader->builder, "calls of %.60s, left out", name);
}

static bool execute(struct gm_gfxr *reader, uint64_t id, uint32_t depth, GError **error)
{
    struct gm_builder *builder = &reader->builder;
    const json_t *recording = gm_id_table_get(reader->recordings, id);
    if (!recording || depth > MAX_NESTING)
        gm_builder_note_loss(builder, "command buffers whose recording is not in the capture, left out");
    GM_EACH_FACT(record, depth > MAX_NESTING ? NULL : recording, "")
    {
        const json_t *call = gm_fact(record, "vkFunc|function"), *args = gm_fact(call, "args");
        builder->event = gm_fact_u32(record, "index");
        if (++reader->steps > MAX_STEPS)
            return gm_fail(error, builder->where, "the frames run more than %d commands; import fewer",
                           MAX_STEPS);
        if (!gm_vulkan_is(gm_fact_text(call, "name"), "CmdExecuteCommands"))
            run_command(reader, gm_fact_text(call, "name"), args);
        GM_EACH_FACT(secondary, args, "pCommandBuffers")
        if (!execute(reader, gm_fact_u64(secondary, ""), depth + 1, error))
            return false;
        if (!gm_builder_within_limits(builder, error))
            return false;
    }
    return true;
}

static bool submit(struct gm_gfxr *reader, const json_t *args, GError **error)
{
    bool going = true;
    GM_EACH_FACT(batch, args, "pSubmits")
    GM_EACH_FACT(buffer, going ? batch : NULL, "pCommandBuffers|pCommandBufferInfos")
    {
        json_auto_t *state = json_object(), *graphics_sets = json_array(), *compute_sets = json_array();
        reader->bound = (struct gm_bound){.state = state, .sets = {graphics_sets, compute_sets}};
        going = going && execute(reader, gm_fact_u64(buffer, "commandBuffer|"), 0, error);
    }
    return going;
}

static void present(struct gm_gfxr *reader, const json_t *info)
{
    GM_EACH_FACT(swapchain, info, "pSwapchains")
    {
        const json_t *images =
            gm_fact(gm_id_table_get(reader->vulkan.infos, gm_fact_u64(swapchain, "")), "images");
        uint32_t index = gm_fact_u32(json_array_get(gm_fact(info, "pImageIndices"), swapchain_index), "");
        gm_add_present(&reader->builder, gm_fact_u64(json_array_get(images, index), ""));
    }
    gm_builder_end_frame(&reader->builder);
}

static bool take(struct gm_gfxr *reader, const char *name, json_t *record, GError **error)
{
    const json_t *args = gm_fact(record, "vkFunc.args|function.args");
    uint64_t buffer = gm_fact_u64(args, "commandBuffer");
    bool chosen = reader->frame >= reader->first_frame;
    reader->builder.event = gm_fact_u32(record, "index");
    if (g_str_has_prefix(name, "vkCmd")) {
        json_array_append(gm_id_table_get(reader->recordings, buffer), record);
    } else if (gm_vulkan_is(name, "BeginCommandBuffer")) {
        gm_id_table_put(reader->recordings, buffer, json_array());
    } else if (gm_vulkan_is(name, "FreeCommandBuffers")) {
        GM_EACH_FACT(freed, args, "pCommandBuffers")
        g_hash_table_remove(reader->recordings, &(uint64_t){gm_fact_u64(freed, "")});
    } else if (gm_vulkan_is(name, "QueueSubmit")) {
        return !chosen || submit(reader, args, error);
    } else if (gm_vulkan_is(name, "QueuePresent")) {
        present(reader, chosen ? gm_fact(args, "pPresentInfo") : NULL);
        return reader->frame++ < reader->last_frame;
    } else {
        run_call(reader, name, args);
    }
    return true;
}

static bool read_line(void *context, const char *line, size_t size_bytes, struct gm_where where,
                      GError **error)
{
    struct gm_gfxr *reader = context;
    char name[64];
    name_of(line, size_bytes, name, sizeof name);
    if (g_str_has_prefix(name, "vkGetPhysicalDevice") || g_str_has_prefix(name, "vkDestroy"))
        return true;
    json_auto_t *record = parse(line, size_bytes, where, error);
    if (gm_fact(record, "method"))
        return gm_fail(
            error, where,
            "only GFXReconstruct's Vulkan captures can be imported; capture Direct3D with RenderDoc");
    reader->builder.where.line = where.line;
    gm_import_progress(reader->builder.options, "reading calls", (reader->frame - 1.0) / reader->last_frame);
    return record && take(reader, name, record, error);
}

static struct gm_trace *read_lines(struct gm_gfxr *reader, GBytes *lines, GError **error)
{
    struct gm_builder *builder = &reader->builder;
    const struct gm_import_options *options = builder->options;
    if (!gm_visit_lines(lines, options->name, survey, reader, error))
        return NULL;
    uint32_t frame_count = MAX(reader->frame, 1);
    reader->first_frame = options->first_frame ? options->first_frame : frame_count;
    reader->last_frame = options->last_frame ? options->last_frame : frame_count;
    reader->frame = 1;
    if (reader->last_frame > frame_count) {
        gm_fail(error, (struct gm_where){options->name, 0}, "the capture's last frame is %u", frame_count);
        return NULL;
    }
    for (uint32_t i = 1; !options->first_frame && i < frame_count; i++)
        gm_builder_note(builder, "frames before the last, left out (see --frames)");
    GError *fault = NULL;
    if (!gm_visit_lines(lines, options->name, read_line, reader, &fault) && fault) {
        g_propagate_error(error, fault);
        return NULL;
    }
    gm_end_pass(builder);
    for (uint32_t i = 0; i < builder->trace->command_count; i++)
        if (builder->trace->commands[i].kind == GM_COMMAND_PASS)
            gm_guess_coverage(&builder->trace->commands[i].pass);
    gm_keep_untouched_contents(builder->trace);
    return gm_builder_finish(builder, error);
}

struct gm_trace *gm_import_json_lines(GBytes *lines, const struct gm_import_options *options, GError **error)
{
    g_autoptr(GHashTable) recordings = gm_id_table_new(gm_fact_release),
                          sets = gm_id_table_new(gm_fact_release), mapped = gm_id_table_new(NULL);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    struct gm_gfxr reader = {.recordings = recordings, .sets = sets, .mapped = mapped, .labels = labels};
    gm_builder_init(&reader.builder, options);
    gm_vulkan_init(&reader.vulkan, &reader.builder);
    struct gm_trace *trace = read_lines(&reader, lines, error);
    gm_vulkan_clear(&reader.vulkan);
    gm_builder_clear(&reader.builder);
    return trace;
}
