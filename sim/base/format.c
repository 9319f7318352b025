#include "sim/base/format.h"

#include "sim/base/text.h"

/* Other names are folded (see gm_fold), lack their API's prefix, and stand between spaces. Folded, most
 * Vulkan, DXGI and Unity GraphicsFormat names are the same, and most OpenGL names are the short ones. */
struct row {
    struct gm_format format;
    const char *other_names;
};

// clang-format off
#define COLOR(name, numeric, bytes, others, ...) {{name, 1, 1, bytes, 0, 0, 0, {__VA_ARGS__}, GM_##numeric}, " " others " "}
#define DEPTH(name, numeric, bytes, plane_bytes, depth, stencil, others, ...) \
    {{name, 1, 1, bytes, plane_bytes, depth, stencil, {__VA_ARGS__}, GM_##numeric}, " " others " "}
#define BLOCK(name, numeric, width, height, bytes, others) {{name, width, height, bytes, 0, 0, 0, {0}, GM_##numeric}, " " others " "}

/* Families of one layout, which Metal spells as `name` and Vulkan as `layout`. */
#define INTEGER(name, layout, bytes, ...) \
    COLOR(name "ui", UINT, bytes, name "uint " layout "uint " layout "uscaled", __VA_ARGS__), \
    COLOR(name "i", SINT, bytes, name "sint " layout "sint " layout "sscaled", __VA_ARGS__)
#define NORMALIZED(name, layout, bytes, others, ...) \
    COLOR(name, UNORM, bytes, name "unorm " layout "unorm " layout "typeless " others, __VA_ARGS__), \
    COLOR(name "_snorm", SNORM, bytes, layout "snorm", __VA_ARGS__), \
    INTEGER(name, layout, bytes, __VA_ARGS__)
#define FLOATING(name, layout, bytes, others, ...) \
    COLOR(name "f", FLOAT, bytes, name "float " layout "sfloat " layout "float " others, __VA_ARGS__)
#define BITS8(name, layout, bytes, others, srgb_others, ...) \
    NORMALIZED(name, layout, bytes, others, __VA_ARGS__), \
    COLOR(name "_srgb", SRGB, bytes, "s" name " " name "unormsrgb " layout "srgb " layout "unormsrgb " srgb_others, __VA_ARGS__)
#define BITS16(name, layout, bytes, others, float_others, ...) \
    NORMALIZED(name, layout, bytes, others, __VA_ARGS__), FLOATING(name, layout, bytes, float_others, __VA_ARGS__)
#define WIDE(name, layout, bytes, others, ...) \
    FLOATING(name, layout, bytes, layout "typeless " others, __VA_ARGS__), INTEGER(name, layout, bytes, __VA_ARGS__)
#define COLOR_BLOCK(name, stem, width, height, bytes, others, srgb_others) \
    BLOCK(name, UNORM, width, height, bytes, stem "unorm " stem "typeless " others), \
    BLOCK(name "_srgb", SRGB, width, height, bytes, stem "srgb " stem "unormsrgb " srgb_others)
#define DATA_BLOCK(name, stem, bytes, others, signed_others) \
    BLOCK(name, UNORM, 4, 4, bytes, stem "unorm " stem "typeless " others), \
    BLOCK(name "_snorm", SNORM, 4, 4, bytes, stem "snorm " signed_others)
#define ASTC_SIZED(size, width, height) \
    COLOR_BLOCK("astc_" size, "astc" size, width, height, 16, \
                "astc" size "ldr rgbaastc" size " rgbaastc" size "unorm", "srgb8alpha8astc" size " rgbaastc" size "srgb"), \
    BLOCK("astc_" size "_hdr", FLOAT, width, height, 16, "astc" size "sfloat astchdr" size " rgbaastc" size "ufloat")
#define ASTC(width, height) ASTC_SIZED(#width "x" #height, width, height)

static const struct row rows[] = {
    BITS8("rgba8", "r8g8b8a8", 4, "rgba32 argb32 default a8b8g8r8unorm", "srgb8alpha8 a8b8g8r8srgb", 8, 8, 8, 8),
    BITS8("bgra8", "b8g8r8a8", 4, "bgra32 b8g8r8x8unorm b8g8r8x8typeless", "b8g8r8x8unormsrgb", 8, 8, 8, 8),
    BITS8("r8", "r8", 1, "luminance8", "", 8),
    BITS8("rg8", "r8g8", 2, "luminance8alpha8 rendertextureformatrg16 textureformatrg16", "", 8, 8),
    BITS8("rgb8", "r8g8b8", 3, "rgb24", "", 8, 8, 8),
    BITS8("bgr8", "b8g8r8", 3, "", "", 8, 8, 8),
    BITS16("r16", "r16", 2, "", "rhalf", 16),
    BITS16("rg16", "r16g16", 4, "rg32", "rghalf", 16, 16),
    BITS16("rgb16", "r16g16b16", 6, "rgb48", "", 16, 16, 16),
    BITS16("rgba16", "r16g16b16a16", 8, "argb64 rgba64", "argbhalf rgbahalf defaulthdr", 16, 16, 16, 16),
    WIDE("r32", "r32", 4, "rfloat", 32),
    WIDE("rg32", "r32g32", 8, "rgfloat", 32, 32),
    WIDE("rgb32", "r32g32b32", 12, "", 32, 32, 32),
    WIDE("rgba32", "r32g32b32a32", 16, "argbfloat rgbafloat", 32, 32, 32, 32),
    WIDE("r64", "r64", 8, "", 64),
    WIDE("rg64", "r64g64", 16, "", 64, 64),

    DEPTH("d16", UNORM, 2, 0, 16, 0, "d16unorm depth16unorm depthcomponent16", 16),
    DEPTH("d24", UNORM, 4, 0, 24, 0, "d24x8 x8d24unorm d24unorm depthcomponent24 r24unormx8typeless shadowmap", 24, 8),
    DEPTH("d24s8", UNORM, 4, 0, 24, 8, "d24unorms8uint depth24unormstencil8 depth24stencil8 r24g8typeless x24typelessg8uint x24stencil8 depth", 24, 8),
    DEPTH("d32", UNORM, 4, 0, 32, 0, "d32unorm depthcomponent32", 32),
    DEPTH("d32f", FLOAT, 4, 0, 32, 0, "d32sfloat d32float depth32float depthcomponent32f", 32),
    DEPTH("d16s8", UNORM, 2, 1, 16, 8, "d16unorms8uint", 16),
    DEPTH("d32fs8", FLOAT, 4, 1, 32, 8, "d32s8 d32sfloats8uint d32floats8x24uint depth32floatstencil8 depth32fstencil8 r32g8x24typeless r32floatx8x24typeless x32typelessg8x24uint x32stencil8", 32),
    DEPTH("s8", UINT, 1, 0, 0, 8, "s8uint stencil8 stencilindex8", 8),

    COLOR("a8", UNORM, 1, "a8unorm alpha8", 8),
    COLOR("rg4", UNORM, 1, "r4g4unorm", 4, 4),
    COLOR("rgba4", UNORM, 2, "r4g4b4a4unorm b4g4r4a4unorm a4r4g4b4unorm a4b4g4r4unorm abgr4unorm argb4444 rgba4444", 4, 4, 4, 4),
    COLOR("rgb565", UNORM, 2, "r5g6b5 r5g6b5unorm b5g6r5unorm", 5, 6, 5),
    COLOR("rgb5a1", UNORM, 2, "r5g5b5a1unorm b5g5r5a1unorm a1r5g5b5unorm a1b5g5r5unorm a1bgr5unorm bgr5a1unorm argb1555", 5, 5, 5, 1),
    COLOR("rgb10a2", UNORM, 4, "rgb10 a2b10g10r10unorm a2r10g10b10unorm r10g10b10a2unorm r10g10b10a2typeless rgb10a2unorm bgr10a2unorm bgr10xr bgr10xrsrgb argb2101010", 10, 10, 10, 2),
    COLOR("rgb10a2_snorm", SNORM, 4, "a2b10g10r10snorm a2r10g10b10snorm", 10, 10, 10, 2),
    COLOR("rgb10a2ui", UINT, 4, "a2b10g10r10uint a2r10g10b10uint r10g10b10a2uint rgb10a2uint", 10, 10, 10, 2),
    COLOR("rgb10a2i", SINT, 4, "a2b10g10r10sint a2r10g10b10sint", 10, 10, 10, 2),
    COLOR("r11g11b10f", FLOAT, 4, "b10g11r11ufloat r11g11b10float rg11b10float r11fg11fb10f rgb111110float", 11, 11, 10),
    COLOR("rgb9e5", SHARED_EXPONENT, 4, "e5b9g9r9ufloat r9g9b9e5sharedexp rgb9e5float", 9, 9, 9, 5),

    COLOR_BLOCK("bc1", "bc1", 4, 4, 8, "bc1rgbunorm bc1rgbaunorm bc1rgba dxt1 rgbadxt1unorm rgbs3tcdxt1 rgbas3tcdxt1", "bc1rgbsrgb bc1rgbasrgb rgbadxt1srgb srgbs3tcdxt1 srgbalphas3tcdxt1"),
    COLOR_BLOCK("bc2", "bc2", 4, 4, 16, "bc2rgba dxt3 rgbadxt3unorm rgbas3tcdxt3", "bc2rgbasrgb rgbadxt3srgb srgbalphas3tcdxt3"),
    COLOR_BLOCK("bc3", "bc3", 4, 4, 16, "bc3rgba dxt5 rgbadxt5unorm rgbas3tcdxt5", "bc3rgbasrgb rgbadxt5srgb srgbalphas3tcdxt5"),
    DATA_BLOCK("bc4", "bc4", 8, "bc4runorm rbc4unorm redrgtc1", "bc4rsnorm rbc4snorm signedredrgtc1"),
    DATA_BLOCK("bc5", "bc5", 16, "bc5rgunorm rgbc5unorm rgrgtc2", "bc5rgsnorm rgbc5snorm signedrgrgtc2"),
    BLOCK("bc6h", FLOAT, 4, 4, 16, "bc6 bc6hufloat bc6huf16 bc6htypeless bc6hrgbufloat rgbbc6hufloat rgbbptcunsignedfloat"),
    BLOCK("bc6h_signed", FLOAT, 4, 4, 16, "bc6hsfloat bc6hsf16 bc6hrgbfloat rgbbc6hsfloat rgbbptcsignedfloat"),
    COLOR_BLOCK("bc7", "bc7", 4, 4, 16, "bc7rgbaunorm rgbabc7unorm rgbabptcunorm", "bc7rgbaunormsrgb rgbabc7srgb srgbalphabptcunorm"),
    COLOR_BLOCK("etc2_rgb8", "etc2r8g8b8", 4, 4, 8, "etc1 etc2 etc2rgb etcrgb4 etc1rgb8 rgb8etc2 rgbetcunorm rgbetc2unorm", "srgb8etc2 rgbetc2srgb"),
    COLOR_BLOCK("etc2_rgb8a1", "etc2r8g8b8a1", 4, 4, 8, "etc2rgba1 rgb8punchthroughalpha1etc2 rgba1etc2unorm", "srgb8punchthroughalpha1etc2 rgba1etc2srgb"),
    COLOR_BLOCK("etc2_rgba8", "etc2r8g8b8a8", 4, 4, 16, "eacrgba8 rgba8etc2eac rgbaetc2unorm", "eacrgba8srgb srgb8alpha8etc2eac rgbaetc2srgb"),
    DATA_BLOCK("eac_r11", "eacr11", 8, "eacr r11eac reacunorm", "eacrsigned signedr11eac reacsnorm"),
    DATA_BLOCK("eac_rg11", "eacr11g11", 16, "eacrg eacrg11unorm rg11eac rgeacunorm", "eacrgsigned signedrg11eac rgeacsnorm"),
    COLOR_BLOCK("pvrtc_2bpp", "pvrtc12bpp", 8, 4, 8, "pvrtcrgb2 pvrtcrgba2 pvrtcrgb2bpp pvrtcrgba2bpp", "pvrtcrgb2bppsrgb pvrtcrgba2bppsrgb"),
    COLOR_BLOCK("pvrtc_4bpp", "pvrtc14bpp", 4, 4, 8, "pvrtcrgb4 pvrtcrgba4 pvrtcrgb4bpp pvrtcrgba4bpp", "pvrtcrgb4bppsrgb pvrtcrgba4bppsrgb"),
    ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6), ASTC(8, 5), ASTC(8, 6), ASTC(8, 8),
    ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10), ASTC(12, 12),

    /* Unity's names for integer render textures follow no pattern above. */
    COLOR("r32i", SINT, 4, "rint", 32),
    COLOR("rg32i", SINT, 8, "rgint", 32, 32),
    COLOR("rgba32i", SINT, 16, "argbint", 32, 32, 32, 32),
    COLOR("rgba16ui", UINT, 8, "rgbaushort", 16, 16, 16, 16),
};
// clang-format on

const struct gm_format *gm_format_at(uint32_t index)
{
    return index < G_N_ELEMENTS(rows) ? &rows[index].format : NULL;
}

/* The first row with this short name, so that equal formats are equal pointers. */
static const struct gm_format *find_short(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (gm_same_word(name, rows[i].format.name))
            return &rows[i].format;
    return NULL;
}

static const struct gm_format *find_folded(const char *name)
{
    const struct gm_format *format = find_short(name);
    if (format || !*name)
        return format;
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (strstr(rows[i].other_names, word))
            return find_short(rows[i].format.name);
    return NULL;
}

const struct gm_format *gm_format_find(const char *name)
{
    static const char *const prefixes[] = {
        "vkformat",      "dxgiformat", "mtlpixelformat",      "graphicsformat",
        "textureformat", "gl",         "rendertextureformat", "compressed"};
    static const char *const suffixes[] = {"khr", "ext", "oes", "img", "block", "pack8", "pack16", "pack32"};
    g_autofree char *folded = gm_fold(name);
    const struct gm_format *format = find_folded(folded);
    if (format)
        return format;
    char *stem = folded;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(stem, prefixes[i]))
            stem += strlen(prefixes[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(stem, suffixes[i]))
            stem[strlen(stem) - strlen(suffixes[i])] = 0;
    return find_folded(stem);
}
