/* Direct3D dumps, with the calls and arguments that RenderDoc's source serialises. */
#include "tests/import/dumps.h"

#define CONTEXT "ID3D11DeviceContext::"
#define LIST "ID3D12GraphicsCommandList::"

static void clear_view(const char *call, const char *resource, const char *arguments)
{
    add_event(call, "{'flags': ['Clear'], 'action': {'copyDestination': %s}, 'args': {%s}}", resource,
              arguments);
}

static void copy(const char *call, const char *from, const char *to, const char *arguments)
{
    add_event(call, "{'flags': ['Copy'], 'action': {'copySource': %s, 'copyDestination': %s}, 'args': {%s}}",
              from, to, arguments);
}

Test(import_direct3d, clears_of_views_become_the_load_actions_of_the_next_pass)
{
    begin_dump("D3D11");
    clear_view(CONTEXT "ClearRenderTargetView", COLOR, "");
    clear_view(CONTEXT "ClearDepthStencilView", DEPTH,
               "'ClearFlags': 'D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL', 'Depth': 1");
    add_draw("{" TESTS_DEPTH "}");
    clear_view(CONTEXT "ClearDepthStencilView", DEPTH, "'ClearFlags': 1, 'Depth': 0.75");
    clear_view(CONTEXT "ClearRenderTargetView", OTHER, "");
    add_draw("{" TESTS_DEPTH ", 'colors': [{'resource': " OTHER "}]}");
    struct gm_trace *trace = import_dump();
    assert_outline(
        trace,
        "color clear/store, depth clear/store: 1; other clear/store, depth clear/store (load/none): 1");
    cr_assert_eq(trace->commands[1].pass.depth.clear_depth, 0.75F);
    cr_assert_eq(samples_passed(trace), 2 * PIXELS);
}

Test(import_direct3d, an_early_clear_stays_a_pass_of_its_own)
{
    begin_dump("D3D12");
    clear_view(LIST "ClearRenderTargetView", OTHER, "");
    clear_view(LIST "ClearUnorderedAccessViewUint", DATA, "");
    clear_view(LIST "ClearRenderTargetView", COLOR,
               "'pRects': [{'left': 8, 'top': 4, 'right': 16, 'bottom': 6}]");
    add_draw("{}");
    add_draw("{'colors': [{'resource': " OTHER "}]}");
    add_event(LIST "DiscardResource", "{'usage': [{'resource': " OTHER ", 'usage': 'Discard'}]}");
    struct gm_trace *trace = import_dump();
    assert_outline(trace, "clear data; other clear/store: 0; color load/store: 2; other load/dont_care: 1");
    assert_rect(draw_at(trace, 0)->rect, 8, 4, 8, 2);
}

/* The square's first triangle turns clockwise in a picture whose clip y points down, and Direct3D's points
 * up. */
Test(import_direct3d, clip_space_points_up)
{
    static const float lower_left[3][6] = {{-1, -1, 0, 1}, {1, -1, 0, 1}, {-1, 0, 0, 1}};
    begin_dump("D3D11");
    add_blob("triangle", lower_left, sizeof lower_left);
    for (int counter_clockwise = 0; counter_clockwise < 2; counter_clockwise++)
        add_draw("{'fixed': {'cullMode': 'Back', 'frontCCW': %d, 'depthClip': false, 'sampleMask': 255},"
                 " 'scissor': {'enabled': true, 'y': 16, 'width': 32, 'height': 16},"
                 " 'geometry': {'output': {'vertices': 'triangle', 'instances': [[0, 3]]}}}",
                 counter_clockwise);
    struct gm_trace *trace = import_dump();
    cr_assert(draw_at(trace, 0)->depth_clamp && draw_at(trace, 0)->sample_mask == 255);
    cr_assert_eq(samples_passed(trace), 32 * 16 / 2.0);
    trace->commands->pass.draw_count = 1;
    cr_assert_eq(samples_passed(trace), 0);
}

Test(import_direct3d, copies_follow_boxes_and_subresources)
{
    begin_dump("D3D11");
    add_texture(8, "twin", "R8G8B8A8_UNORM", "'mips': 3");
    copy(CONTEXT "CopySubresourceRegion", COLOR, OTHER,
         "'DstX': 2, 'DstY': 3, 'pSrcBox': {'left': 8, 'top': 8, 'right': 12, 'bottom': 24}");
    copy(CONTEXT "CopySubresourceRegion", DATA, DATA,
         "'DstX': 512, 'pSrcBox': {'left': 16, 'right': 80, 'bottom': 1}");
    copy(CONTEXT "CopyResource", OTHER, "8", "");
    copy(CONTEXT "ResolveSubresource", SAMPLES, COLOR, "");
    add_event(CONTEXT "UpdateSubresource", "{'args': {'pDstResource': " ART ", 'DstSubresource': 2}}");
    add_event(CONTEXT "UpdateSubresource", "{'args': {'pDstResource': " DATA "}}");
    add_event(CONTEXT "GenerateMips", "{'usage': [{'resource': 8, 'usage': 'GenMips'}]}");
    struct gm_trace *trace = import_dump();
    assert_outline(trace, "copy color > other; copy data > data; copy other > twin; copy other@1 > twin@1; "
                          "copy other@2 > twin@2; resolve samples > color; copy CPU > art@2; copy twin > "
                          "twin@1; copy twin@1 > twin@2");
    assert_rect(trace->commands[0].transfer.to.rect, 2, 3, 4, 16);
    cr_assert(trace->commands[1].transfer.to.offset_bytes == 512 &&
              trace->commands[1].transfer.to.size_bytes == 64);
}

Test(import_direct3d, a_copy_to_staging_is_a_readback_that_a_map_makes_synchronous)
{
    begin_dump("D3D11");
    add_texture(8, "staging", "R8G8B8A8_UNORM", "");
    add_record("object", "{'call': 'ID3D11Device::CreateTexture2D', 'args': {'pTexture': 8, 'Descriptor': "
                         "{'CPUAccessFlags': 'D3D11_CPU_ACCESS_READ'}}}");
    add_record("object",
               "{'call': 'ID3D11Device::CreateTexture2D', 'args': {'pTexture': " COLOR ", 'Descriptor':"
               " {'Format': 'DXGI_FORMAT_R8G8B8A8_TYPELESS', 'MiscFlags': 'D3D11_RESOURCE_MISC_SHARED'}}}");
    copy(CONTEXT "CopyResource", COLOR, "8", "");
    add_event(CONTEXT "Map", "{'args': {'MapType': 'D3D11_MAP_READ'}}");
    copy(CONTEXT "CopyResource", OTHER, "8", "");
    add_event(CONTEXT "Map", "{'args': {'MapType': 'D3D11_MAP_WRITE_DISCARD'}}");
    struct gm_trace *trace = import_dump();
    assert_outline(trace, "sync readback color; async readback other");
    cr_assert_eq(resource_named(trace, "color")->usage, GM_USAGE_MUTABLE_FORMAT | GM_USAGE_SHARED);
}

Test(import_direct3d, a_footprint_in_a_buffer_is_as_large_as_its_image)
{
    begin_dump("D3D12");
    copy(LIST "CopyTextureRegion", DATA, ART, "'src': {'PlacedFootprint': {'Offset': 1024}}");
    struct gm_region from = import_dump()->commands->transfer.from;
    cr_assert(from.offset_bytes == 1024 && from.size_bytes == PIXELS / 2);
}

#define BEGINS(type) "BeginningAccess': {'Type': 'D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_" type "'"
#define ENDS(type) "EndingAccess': {'Type': 'D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_" type "'"

Test(import_direct3d, render_passes_keep_their_accesses)
{
    begin_dump("D3D12");
    add_event(LIST "BeginRenderPass",
              "{'args': {'RenderTargetDescriptors': [{'Resource': " SAMPLES "}], 'pRenderTargets':"
              " [{'" BEGINS("CLEAR") "}, '" ENDS("RESOLVE") ", 'Resolve': {'pDstResource': " COLOR "}}}]}}");
    add_draw("{'colors': [{'resource': " SAMPLES "}]}");
    add_event(LIST "EndRenderPass", "{}");
    add_event(LIST "BeginRenderPass",
              "{'args': {'RenderTargetDescriptors': [{'Resource': " OTHER
              "}], 'DepthStencilDescriptor': {'Resource': " DEPTH "},"
              " 'pRenderTargets': [{'" BEGINS("DISCARD") "}, '" ENDS(
                  "PRESERVE") "}}], 'pDepthStencil':"
                              " {'Depth" BEGINS(
                                  "CLEAR") ", 'Clear': {'ClearValue': {'DepthStencil': {'Depth': 0.75}}}},"
                                           " 'Stencil" BEGINS("DISCARD") "}, 'Depth" ENDS(
                                               "DISCARD") "}, 'Stencil" ENDS("DISCARD") "}}}}");
    add_draw("{" TESTS_DEPTH ", 'colors': [{'resource': " OTHER "}]}");
    add_event(LIST "EndRenderPass", "{}");
    struct gm_trace *trace = import_dump();
    assert_outline(trace, "samples clear/dont_care > color: 1; other dont_care/store, depth clear/dont_care "
                          "(dont_care/dont_care): 1");
    cr_assert_eq(trace->commands[1].pass.depth.clear_depth, 0.75F);
}

Test(import_direct3d, blending_reads_the_target_only_if_it_uses_it)
{
    static const char *const blends[] = {"'source': 'One', 'destination': 'Zero', 'operation': 'Add'",
                                         "'source': 'DstCol', 'destination': 'Zero', 'operation': 'Add'",
                                         "'source': 'One', 'destination': 'Zero', 'operation': 'Maximum'"};
    begin_dump("D3D11");
    for (size_t i = 0; i < G_N_ELEMENTS(blends); i++)
        add_draw("{'blends': [{'enabled': true, 'writeMask': 15, 'colorBlend': {%s}}]}", blends[i]);
    struct gm_trace *trace = import_dump();
    cr_assert(!draw_at(trace, 0)->blend && draw_at(trace, 1)->blend && draw_at(trace, 2)->blend);
}
