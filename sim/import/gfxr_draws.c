/* Pipelines, dynamic state, and the statistical draws that stand in for geometry that was not captured. */
#include "sim/import/gfxr.h"
#include "sim/import/topology.h"

#include <math.h>

/* Guesses: how often a pass's draws cover it in all, what back-face culling removes from a closed mesh, and
 * the size of a draw whose arguments are in a buffer. */
#define DEPTH_COMPLEXITY 2.0
#define CULLED_SHARE 0.5
enum { INDIRECT_TRIANGLES = 1000, CLOSED_MESH_TRIANGLES = 8 };

/* Each piece of state: the dynamic state that can replace it, its name as an argument, and its place in a
 * pipeline. */
static const struct {
    const char *dynamic, *argument, *path;
} pieces[] = {
    {"PRIMITIVE_TOPOLOGY", "primitiveTopology", "pInputAssemblyState.topology"},
    {"VERTEX_INPUT_EXT", "pVertexBindingDescriptions", "pVertexInputState.pVertexBindingDescriptions"},
    {"VERTEX_INPUT_EXT", "pVertexAttributeDescriptions", "pVertexInputState.pVertexAttributeDescriptions"},
    {"STATE_VIEWPORT", "pViewports", "pViewportState.pViewports"},
    {"STATE_SCISSOR", "pScissors", "pViewportState.pScissors"},
    {"CULL_MODE", "cullMode", "pRasterizationState.cullMode"},
    {"RASTERIZER_DISCARD_ENABLE", "rasterizerDiscardEnable", "pRasterizationState.rasterizerDiscardEnable"},
    {"DEPTH_TEST_ENABLE", "depthTestEnable", "pDepthStencilState.depthTestEnable"},
    {"DEPTH_WRITE_ENABLE", "depthWriteEnable", "pDepthStencilState.depthWriteEnable"},
    {"DEPTH_COMPARE_OP", "depthCompareOp", "pDepthStencilState.depthCompareOp"},
    {"STENCIL_TEST_ENABLE", "stencilTestEnable", "pDepthStencilState.stencilTestEnable"},
    {"STENCIL_OP", "passOp", "pDepthStencilState.front.passOp"},
    {"STENCIL_OP", "compareOp", "pDepthStencilState.front.compareOp"},
    {"STENCIL_WRITE_MASK", "writeMask", "pDepthStencilState.front.writeMask"},
    {"COLOR_BLEND_ENABLE", "pColorBlendEnables", "pColorBlendState.pAttachments"},
    {"COLOR_WRITE_MASK", "pColorWriteMasks", "pColorBlendState.pAttachments"},
};

/* A pipeline that is linked from libraries has what they have. */
static void create_pipelines(struct gm_gfxr *reader, const json_t *args)
{
    GM_EACH_FACT(own, args, "pCreateInfos")
    {
        json_t *info = json_is_object(own) ? json_copy(own) : json_object(), *dynamic = json_array();
        json_array_extend(dynamic, gm_fact(own, "pDynamicState.pDynamicStates"));
        GM_EACH_FACT(id, gm_vulkan_next(own, "PIPELINE_LIBRARY_CREATE_INFO"), "pLibraries")
        {
            json_t *library = gm_id_table_get(reader->vulkan.infos, gm_fact_u64(id, "")), *value;
            const char *name;
            json_object_foreach(library, name, value) if (json_is_null(json_object_get(info, name)))
                json_object_set(info, name, value);
            if (json_array_size(dynamic) < 1024)
                json_array_extend(dynamic, gm_fact(library, "dynamic"));
        }
        json_object_set_new(info, "dynamic", dynamic);
        gm_id_table_put(reader->vulkan.infos,
                        gm_fact_u64(json_array_get(gm_fact(args, "pPipelines"), own_index), ""), info);
    }
}

static bool is_dynamic(const json_t *pipeline, const char *name)
{
    GM_EACH_FACT(state, pipeline, "dynamic")
    if (strstr(gm_fact_text(state, ""), name))
        return true;
    return false;
}

static void bind_pipeline(struct gm_gfxr *reader, const json_t *args)
{
    json_t *pipeline = gm_id_table_get(reader->vulkan.infos, gm_fact_u64(args, "pipeline"));
    reader->bound.pipeline[gm_bind_point(args)] = pipeline;
    for (size_t i = 0; i < G_N_ELEMENTS(pieces) && gm_bind_point(args) == GM_GRAPHICS; i++)
        if (!is_dynamic(pipeline, pieces[i].dynamic)) {
            json_t *value = gm_fact(pipeline, pieces[i].path);
            json_object_set(reader->bound.state, pieces[i].argument, value ? value : json_null());
        }
}

void gm_set_dynamic_state(struct gm_gfxr *reader, const json_t *args)
{
    if (!gm_fact_bool(args, "firstViewport|firstScissor|firstAttachment"))
        json_object_update(reader->bound.state, (json_t *)args);
}

static void bind_vertex_buffers(struct gm_gfxr *reader, const json_t *args)
{
    GM_EACH_FACT(buffer, args, "pBuffers")
    {
        g_autofree char *key =
            g_strdup_printf("vertex buffer %u", gm_fact_u32(args, "firstBinding") + buffer_index);
        json_object_set_new(reader->bound.state, key,
                            json_pack("{sO sO? sO*}", "resourceId", buffer, "byteOffset",
                                      json_array_get(gm_fact(args, "pOffsets"), buffer_index), "byteStride",
                                      json_array_get(gm_fact(args, "pStrides"), buffer_index)));
    }
}

static void bind_index_buffer(struct gm_gfxr *reader, const json_t *args)
{
    json_object_set(reader->bound.state, "index buffer", (json_t *)args);
}

/* The vertex inputs, as a dump lists them. */
static json_t *vertex_inputs(const json_t *state)
{
    json_t *buffers = json_array(), *attributes = json_array();
    GM_EACH_FACT(binding, state, "pVertexBindingDescriptions")
    {
        g_autofree char *key = g_strdup_printf("vertex buffer %u", gm_fact_u32(binding, "binding"));
        json_t *buffer = json_pack("{sI}", "byteStride", (json_int_t)gm_fact_u32(binding, "stride"));
        json_object_update(buffer, json_object_get(state, key));
        json_array_append_new(buffers, buffer);
        GM_EACH_FACT(attribute, binding_index < GM_MAX_VERTEX_BUFFERS ? state : NULL,
                     "pVertexAttributeDescriptions")
        {
            const struct gm_format *format = gm_format_find(gm_fact_text(attribute, "format"));
            if (gm_fact_u32(attribute, "binding") == gm_fact_u32(binding, "binding"))
                json_array_append_new(
                    attributes,
                    json_pack("{si sI sb si sb s{si}}", "vertexBuffer", binding_index, "byteOffset",
                              (json_int_t)gm_fact_u32(attribute, "offset"), "perInstance",
                              g_str_has_suffix(gm_fact_text(binding, "inputRate"), "INSTANCE"),
                              "instanceRate", 1, "used", 1, "format", "bytes",
                              format ? format->element_bytes : 4));
        }
    }
    return json_pack("{so so}", "vertexBuffers", buffers, "attributes", attributes);
}

static uint32_t triangles_of(struct gm_builder *builder, const json_t *state, uint32_t count)
{
    static const char *const names[] = {"TriangleList", "TriangleStrip", "TriangleFan", "TriangleList_Adj",
                                        "TriangleStrip_Adj"};
    uint32_t choice = gm_fact_choice(state, "primitiveTopology",
                                     "TRIANGLE_LIST TRIANGLE_STRIP TRIANGLE_FAN TRIANGLE_LIST_WITH_ADJACENCY "
                                     "TRIANGLE_STRIP_WITH_ADJACENCY",
                                     UINT32_MAX);
    if (choice == UINT32_MAX)
        gm_builder_note(builder, "draws of points, lines or patches, taken as triangles");
    return choice == UINT32_MAX ? (count + 2) / 3
                                : gm_assembled_count(gm_find_assembly(names[choice]), count);
}

/* Made-up triangles cannot meet captured depths or stencil masks exactly, so those tests pass where they can.
 */
static void set_tests(const json_t *state, struct gm_draw *draw)
{
    const char *compares = "NEVER LESS OP_EQUAL LESS_OR_EQUAL GREATER NOT_EQUAL GREATER_OR_EQUAL ALWAYS";
    draw->depth_test = gm_fact_bool(state, "depthTestEnable");
    draw->depth_write = gm_fact_bool(state, "depthWriteEnable");
    if (draw->depth_test)
        draw->depth_compare = gm_fact_choice(state, "depthCompareOp", compares, GM_ALWAYS);
    if (draw->depth_compare == GM_EQUAL)
        draw->depth_compare = GM_LESS_EQUAL;
    draw->stencil_test = gm_fact_bool(state, "stencilTestEnable");
    if (draw->stencil_test)
        draw->stencil_front = draw->stencil_back = (struct gm_stencil_face){
            .test =
                gm_fact_choice(state, "compareOp", compares, GM_ALWAYS) == GM_ALWAYS ? GM_ALWAYS : GM_EQUAL,
            .pass = g_str_has_suffix(gm_fact_text(state, "passOp"), "KEEP") ? GM_STENCIL_KEEP
                                                                            : GM_STENCIL_REPLACE,
            .write_mask = (uint8_t)gm_fact_u32(state, "writeMask"),
        };
}

static void set_state(struct gm_builder *builder, const json_t *state, struct gm_draw *draw)
{
    if (gm_fact(state, "pViewports.0"))
        draw->viewport = gm_read_viewport(gm_fact(state, "pViewports.0"));
    if (gm_fact(state, "pScissors.0"))
        draw->scissor = gm_vulkan_rect(gm_fact(state, "pScissors.0"));
    if (gm_fact_bool(state, "rasterizerDiscardEnable"))
        draw->scissor = (struct gm_rect){0};
    set_tests(state, draw);
    GM_EACH_FACT(item, state, "pColorWriteMasks")
    {
        const json_t *mask = gm_fact(item, "colorWriteMask|"),
                     *enabled = json_array_get(gm_fact(state, "pColorWriteEnables"), item_index);
        uint32_t channels = 0;
        for (uint32_t channel = 0; channel < 4; channel++)
            channels |= (uint32_t)gm_fact_flag(
                            mask, "", (const char *[]){"_R_BIT", "_G_BIT", "_B_BIT", "_A_BIT"}[channel],
                            1U << channel)
                        << channel;
        if (!enabled || gm_fact_bool(enabled, ""))
            gm_set_output(builder, draw, item_index, channels,
                          gm_fact_bool(json_array_get(gm_fact(state, "pColorBlendEnables"), item_index),
                                       "blendEnable|"));
    }
}

/* `range` has the count and the first vertex or index. */
static void add_draw(struct gm_gfxr *reader, const json_t *args, const json_t *range, uint32_t count)
{
    struct gm_builder *builder = &reader->builder;
    const json_t *state = reader->bound.state,
                 *indices = gm_fact(range, "indexCount") ? gm_fact(state, "index buffer") : NULL;
    uint32_t instances = gm_fact(args, "instanceCount") ? gm_fact_u32(args, "instanceCount") : 1;
    count = MIN(count, GM_MAX_PASS_PRIMITIVES);
    uint32_t triangles = triangles_of(builder, state, count);
    if (!builder->in_pass || !triangles || !instances) {
        builder->trace->incomplete |= triangles && instances;
        gm_builder_note(builder, "draws that make no primitive or have nothing to draw to, left out");
        return;
    }
    struct gm_draw draw = gm_new_draw(builder, GM_SHAPE_TRIANGLES);
    json_auto_t *inputs = vertex_inputs(state);
    uint32_t index_bytes = indices ? 1U << gm_fact_choice(indices, "indexType", "UINT8 UINT16 UINT32", 0) : 0;
    gm_set_vertex_buffers(builder, inputs, (uint32_t)MAX(gm_fact_i32(range, "firstVertex|vertexOffset"), 0),
                          gm_fact_u32(args, "firstInstance"), &draw);
    gm_set_index_buffer(
        builder, &draw, gm_fact_u64(indices, "buffer"), index_bytes,
        gm_fact_u64(indices, "offset") + (uint64_t)index_bytes * gm_fact_u32(range, "firstIndex"), count);
    set_state(builder, state, &draw);
    bool culls = gm_fact_flag(state, "cullMode", "BACK", 2) || gm_fact_flag(state, "cullMode", "FRONT", 1);
    draw.estimated = true;
    draw.instances = MIN(instances, GM_MAX_PASS_PRIMITIVES / triangles);
    draw.statistics.triangles = triangles;
    draw.statistics.culled = culls && triangles >= CLOSED_MESH_TRIANGLES ? CULLED_SHARE : 0;
    draw.vertices = indices ? gm_default_vertices(&draw) : count;
    draw.seed = (uint32_t)(draw.vertex_buffer_count
                               ? draw.vertex_buffers->resource + draw.vertex_buffers->offset_bytes
                               : 0) %
                UINT16_MAX;
    struct gm_accesses accesses =
        gm_bound_accesses(reader, GM_GRAPHICS, triangles <= 2 ? GM_AT_SCREEN : GM_AT_UV);
    gm_set_accesses(&draw, accesses);
    gm_add_draw(builder, draw);
}

static void draw(struct gm_gfxr *reader, const json_t *args)
{
    add_draw(reader, args, args, gm_fact_u32(args, "vertexCount|indexCount"));
}

static void draw_many(struct gm_gfxr *reader, const json_t *args)
{
    GM_EACH_FACT(range, args, "pVertexInfo|pIndexInfo")
    add_draw(reader, args, range, gm_fact_u32(range, "vertexCount|indexCount"));
}

static void draw_unknown(struct gm_gfxr *reader, const json_t *args)
{
    gm_builder_note(&reader->builder, "indirect and mesh draws, taken as %d triangles each",
                    INDIRECT_TRIANGLES);
    add_draw(reader, args, NULL, 3 * INDIRECT_TRIANGLES * CLAMP(gm_fact_u32(args, "drawCount"), 1, 10000));
}

static void dispatch(struct gm_gfxr *reader, const json_t *args G_GNUC_UNUSED)
{
    gm_add_dispatch(&reader->builder, gm_bound_accesses(reader, GM_COMPUTE, GM_AT_SCREEN), 0);
}

const struct gm_gfxr_call gm_gfxr_draw_calls[] = {
    {"CreateGraphicsPipelines", create_pipelines},
    {"CreateComputePipelines", create_pipelines},
    {"CmdBindPipeline", bind_pipeline},
    {"CmdBindVertexBuffers", bind_vertex_buffers},
    {"CmdBindIndexBuffer", bind_index_buffer},
    {"CmdDraw", draw},
    {"CmdDrawIndexed", draw},
    {"CmdDrawMulti", draw_many},
    {"CmdDrawMultiIndexed", draw_many},
    {"CmdDrawIndirect", draw_unknown},
    {"CmdDrawIndexedIndirect", draw_unknown},
    {"CmdDrawIndirectCount", draw_unknown},
    {"CmdDrawIndexedIndirectCount", draw_unknown},
    {"CmdDrawMeshTasks", draw_unknown},
    {"CmdDispatch", dispatch},
    {"CmdDispatchBase", dispatch},
    {"CmdDispatchIndirect", dispatch},
    {0},
};

/* A mesh's width grows with the root of its triangles; taking that for its area keeps small draws from
 * vanishing. */
static double weight_of(const struct gm_draw *draw)
{
    return draw->shape == GM_SHAPE_TRIANGLES ? sqrt((double)draw->statistics.triangles * draw->instances) : 0;
}

void gm_guess_coverage(struct gm_pass *pass)
{
    double total = 0;
    for (uint32_t i = 0; i < pass->draw_count; i++)
        total += weight_of(&pass->draws[i]);
    for (struct gm_draw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        if (draw->shape != GM_SHAPE_TRIANGLES)
            continue;
        double coverage = MIN(DEPTH_COMPLEXITY * weight_of(draw) / total, 1);
        draw->statistics.coverage = ceil(coverage / draw->instances * 1e4) / 1e4;
        bool made_in_shader = !draw->vertex_buffer_count && !draw->index_bytes;
        if (draw->statistics.triangles <= 2 && draw->instances == 1 && (coverage == 1 || made_in_shader)) {
            draw->shape = GM_SHAPE_FULLSCREEN;
            draw->statistics.triangles = 0;
            draw->statistics.coverage = 1;
        }
    }
}
