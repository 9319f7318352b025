#include "sim/base/format.h"
#include "tests/support/support.h"

Test(format, every_api_has_its_names)
{
    static const char *const cases[] = {
        "rgba8 RGBA8 VK_FORMAT_R8G8B8A8_UNORM DXGI_FORMAT_R8G8B8A8_UNORM MTLPixelFormatRGBA8Unorm "
        ".rgba8Unorm GL_RGBA8 "
        "RenderTextureFormat.ARGB32 GraphicsFormat.R8G8B8A8_UNorm",
        "bgra8_srgb VK_FORMAT_B8G8R8A8_SRGB DXGI_FORMAT_B8G8R8A8_UNORM_SRGB MTLPixelFormatBGRA8Unorm_sRGB",
        "rgba16f R16G16B16A16_SFLOAT DXGI_FORMAT_R16G16B16A16_FLOAT RGBA16Float ARGBHalf GL_RGBA16F",
        "r11g11b10f VK_FORMAT_B10G11R11_UFLOAT_PACK32 R11G11B10_FLOAT RG11B10Float RGB111110Float "
        "GL_R11F_G11F_B10F",
        "rgb10a2 VK_FORMAT_A2B10G10R10_UNORM_PACK32 GL_RGB10_A2 ARGB2101010",
        "r32i R32_SINT RenderTextureFormat.RInt",
        "rg8 RenderTextureFormat.RG16",
        "rg16 R16G16_UNORM RenderTextureFormat.RG32",
        "d24s8 VK_FORMAT_D24_UNORM_S8_UINT Depth24Unorm_Stencil8 GL_DEPTH24_STENCIL8 "
        "DXGI_FORMAT_R24G8_TYPELESS",
        "d32fs8 VK_FORMAT_D32_SFLOAT_S8_UINT DXGI_FORMAT_D32_FLOAT_S8X24_UINT "
        "MTLPixelFormatDepth32Float_Stencil8",
        "bc1 VK_FORMAT_BC1_RGBA_UNORM_BLOCK DXT1 GL_COMPRESSED_RGB_S3TC_DXT1_EXT",
        "bc7_srgb VK_FORMAT_BC7_SRGB_BLOCK DXGI_FORMAT_BC7_UNORM_SRGB MTLPixelFormatBC7_RGBAUnorm_sRGB",
        "etc2_rgba8 VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK MTLPixelFormatEAC_RGBA8 GL_COMPRESSED_RGBA8_ETC2_EAC",
        "astc_6x6 VK_FORMAT_ASTC_6x6_UNORM_BLOCK MTLPixelFormatASTC_6x6_LDR RGBA_ASTC6X6_UNorm "
        "GL_COMPRESSED_RGBA_ASTC_6x6_KHR",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) names = g_strsplit(cases[i], " ", 0);
        for (char **name = names; *name; name++) {
            cr_assert_not_null(gm_format_find(*name), "%s", *name);
            cr_assert_eq(gm_format_find(*name), gm_format_find(names[0]), "%s", *name);
        }
        cr_assert_str_eq(gm_format_find(names[0])->name, names[0]);
    }
    cr_assert_null(gm_format_find("rgba9"));
    cr_assert_null(gm_format_find(""));
    cr_assert_null(gm_format_find("GL_"));
}

Test(format, channels_fill_their_element)
{
    for (uint32_t i = 0; gm_format_at(i); i++) {
        const struct gm_format *format = gm_format_at(i);
        const uint8_t *bits = format->channel_bits;
        int expected_bits = gm_format_is_block_compressed(format) ? 0 : 8 * format->element_bytes;
        cr_assert_eq(bits[0] + bits[1] + bits[2] + bits[3], expected_bits, "%s", format->name);
        cr_assert_str_eq(gm_format_find(format->name)->name, format->name);
    }
}
