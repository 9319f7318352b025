/* What is learnt from a shader's text. Its input is `uv`; it has the textures `art` and `other`. */
#include "sim/import/shader.h"
#include "tests/import/dumps.h"

static struct gm_trace *import_shader(const char *api, const char *language, const char *text)
{
    begin_dump(api);
    add_record("shader",
               "{'id': 'pixel', '%s': '%s', 'readOnlyResources': [{'name': 'art', 'isTexture': true}, "
               "{'name': 'other', 'isTexture': true}],"
               " 'inputSignature': [{'varName': 'uv', 'semanticIdxName': 'TEXCOORD0', 'regIndex': 1}, "
               "{'systemValue': 'Position'}],"
               " 'outputSignature': [{'systemValue': 'ColorOutput'}]}",
               language, text);
    add_draw("{'stages': {'Pixel': {'readOnlyResources': [{'index': 0, 'resource': " ART
             ", 'addressU': 'ClampEdge', 'mip': 'Linear'},"
             " {'index': 1, 'resource': " OTHER
             ", 'addressU': 'Mirror', 'mip': 'Point', 'maxLOD': 1000}]}}}");
    return import_dump();
}

static struct gm_bindings textures_of(const char *source)
{
    return draw_at(import_shader("OpenGL", "source", source), 0)->textures;
}

static bool discards(const char *source)
{
    struct gm_shader shader;
    gm_analyse_shader(parse_json("{'source': '%s'}", source), &shader);
    return shader.discards;
}

Test(import_shaders, coordinates_are_followed_through_variables_functions_and_macros)
{
    struct gm_bindings textures =
        textures_of("#define LOOK(s, p) texture(s, p)\\n#define PLACE uv\\n"
                    "vec4 look(sampler2D s, in vec2 p) { return LOOK(s, p); }\\n"
                    "void main() { vec2 p = PLACE.xy; c = look(art, p) + texture(other, p * 2.0); }");
    cr_assert(textures.items[0].uv_set == 0 && !textures.items[0].estimated);
    cr_assert(textures.items[0].wrap == GM_WRAP_CLAMP && textures.items[0].filter == GM_FILTER_TRILINEAR);
    cr_assert(textures.items[1].uv_set == 0 && textures.items[1].estimated, "scaled coordinates are a guess");
    cr_assert(textures.items[1].wrap == GM_WRAP_MIRROR && textures.items[1].filter == GM_FILTER_BILINEAR);
}

Test(import_shaders, the_fragment_position_reads_its_own_pixel_or_the_screen)
{
    const struct gm_binding *own =
        &textures_of("void main() { c = texelFetch(other, ivec2(gl_FragCoord.xy), 0); }").items[1];
    cr_assert(own->at == GM_AT_PIXEL && !own->estimated && own->mip == 0);
    const struct gm_binding *blur = &textures_of("void main() { vec2 p = gl_FragCoord.xy / size; c = "
                                                 "texture(other, p - d) + texture(other, p + d); }")
                                         .items[1];
    cr_assert(blur->at == GM_AT_SCREEN && !blur->estimated && blur->radius_px == 1);
}

Test(import_shaders, dependent_reads_are_estimates)
{
    struct gm_bindings textures = textures_of("void main() { c = texture(other, texture(art, uv).xy); }");
    cr_assert_not(textures.items[0].estimated);
    cr_assert(textures.items[1].estimated && textures.items[1].at == GM_AT_SCREEN);
}

Test(import_shaders, each_named_mip_is_a_binding)
{
    struct gm_bindings textures =
        textures_of("void main() { c = textureLod(art, uv, 1.0) + textureLod(art, uv, 3.0); }");
    cr_assert(textures.items[0].mip == 1 && textures.items[1].mip == 3);
}

Test(import_shaders, only_code_that_is_compiled_and_called_can_discard)
{
    cr_assert(discards("void cut() { if (a < 0.5) discard; } void main() { cut(); }"));
    cr_assert_not(discards("void cut() { discard; } void main() { /* discard; */ // discard;\\n }"));
    static const struct {
        const char *condition;
        bool holds;
    } cases[] = {{"ifdef TWO", true},
                 {"ifndef TWO", false},
                 {"ifdef GONE", false},
                 {"if defined(GL_ES) && __VERSION__ >= 300", true},
                 {"if !defined TWO || (TWO + 1) * 2 != 6", false},
                 {"if -TWO < 0 && \\\\\\n TWO <= 2", true},
                 {"if 0\\n#elif TWO == 2", true},
                 {"if 1\\n#elif 1", false},
                 {"if 0\\n#if 1\\n#endif\\n#else", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("#version 300 es\\n#define TWO 2\\n#define GONE\\n#undef "
                                                  "GONE\\nvoid main() {\\n#%s\\ndiscard;\\n#endif\\n}",
                                                  cases[i].condition);
        cr_assert_eq(discards(source), cases[i].holds, "%s", cases[i].condition);
    }
}

Test(import_shaders, text_that_cannot_be_followed_ends_and_may_discard)
{
    g_autofree char *brackets = g_strnfill(5000, '('),
                    *nested = g_strdup_printf("void main() { %s discard; }", brackets);
    cr_assert(discards(nested));
    cr_assert(discards("void f() { f(); f(); } void main() { f(); discard; }"));
    cr_assert_not(discards("#define A A A\\nvoid main() { A /* "));
}

Test(import_shaders, dxbc_is_followed_by_register)
{
    const struct gm_draw *draw = draw_at(
        import_shader(
            "D3D11", "disassembly",
            "ps_5_0\\n dcl_input_ps linear v1.xy\\n"
            "   0: sample_indexable(texture2d)(float,float,float,float) r0.xyzw, v1.xyxx, art.xyzw, linear\\n"
            "   1: ftoi r1.xy, v0.xyxx\\n"
            "   2: ld_indexable(texture2d)(float,float,float,float) r1.xyzw, r1.xyzw, other.xyzw\\n"
            "   3: discard_nz r0.w\\n   4: ret\\n"),
        0);
    cr_assert(draw->may_discard);
    cr_assert(draw->textures.items[0].uv_set == 0 && !draw->textures.items[0].estimated);
    cr_assert_eq(draw->textures.items[1].at, GM_AT_PIXEL);
}

/* The storage buffers are `source`, which is `data`, and `target`. */
static void assert_dispatch(const char *language, const char *text, const char *expected)
{
    begin_dump("Vulkan");
    add_record("buffer", "{'resourceId': 8, 'name': 'target', 'length': 64}");
    add_record("shader",
               "{'id': 'compute', %s: '%s', 'readWriteResources': [{'name': 'source'}, {'name': 'target'}]}",
               language, text);
    add_event("dispatch", "{'flags': ['Dispatch']}");
    add_state("{'stages': {'Compute': {'shader': 'compute', 'readWriteResources': [{'resource': " DATA
              "}, {'index': 1, 'resource': 8}]}}}");
    assert_outline(import_dump(), expected);
}

Test(import_shaders, buffers_are_read_or_written_as_the_text_says)
{
    const char *glsl = "'source'", *disassembly = "'disassembly'";
    assert_dispatch(glsl, "void main() { target.v[i] = source.v[i] * 2.0; }", "dispatch data > target");
    assert_dispatch(glsl, "void main() { float x = source.v[i]; x = 1.0; target.v[i] += x; }",
                    "dispatch data target > target");
    assert_dispatch(glsl, "void main() { atomicAdd(target.n, source.n); }", "dispatch data target > target");
    assert_dispatch(glsl, "void main() { target.v[i] = target.v[i + 1] + source.n; }",
                    "dispatch data target > target");
    assert_dispatch(
        disassembly,
        "void main() { float* _1 = &source.v[0]; float _2 = *_1; float* _3 = &target.v[0]; *_3 = _2; }",
        "dispatch data > target");
    assert_dispatch(disassembly,
                    "cs_5_0\\n dcl_temps 1\\n 0: ld_structured r0.x, l(0), l(0), source.xxxx\\n 1: "
                    "store_structured target.x, l(0), l(0), r0.x\\n",
                    "dispatch data > target");
}

Test(import_shaders, what_dxil_binds_for_writing_is_taken_as_read_and_written)
{
    assert_dispatch("'encoding': 'DXIL', 'disassembly'",
                    "void main() { _1 = source.Load(0); target.Store(0, _1); }",
                    "dispatch data target > data target");
}

Test(import_shaders, views_narrow_and_reinterpret_what_is_bound)
{
    begin_dump("D3D12");
    add_draw("{'stages': {'Vertex': {'readOnlyResources': [{'resource': " DATA
             ", 'byteOffset': 1024, 'byteSize': 1024}]},"
             " 'Pixel': {'readOnlyResources': [{'resource': " ARRAY
             ", 'firstSlice': 2, 'numSlices': 1, 'format': {'name': 'R32_UINT'}},"
             "  {'resource': " ART ", 'firstMip': 2, 'numMips': 3, 'maxLOD': 1}, {'resource': " OTHER
             ", 'format': {'name': 'R8G8B8A8_SRGB'}}]}}}");
    const struct gm_draw *draw = draw_at(import_dump(), 0);
    const struct gm_binding *textures = draw->textures.items, *read = draw->reads.items;
    cr_assert(textures[0].layer == 2 && textures[0].format && !textures[2].format);
    cr_assert(textures[1].first_mip == 2 && textures[1].mip_count == 2);
    cr_assert(read->vertex_stage && read->offset_bytes == 1024 && read->fraction == 4 * 64 / 1024.0);
}

Test(import_shaders, opengl_samples_every_layer_whatever_the_descriptor_says)
{
    begin_dump("OpenGL");
    add_draw("{'stages': {'Pixel': {'readOnlyResources': [{'resource': " ARRAY
             ", 'firstSlice': 0, 'numSlices': 1}]}}}");
    cr_assert_eq(draw_at(import_dump(), 0)->textures.items->layer, GM_ALL);
}
