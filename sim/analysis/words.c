#include "sim/analysis/words.h"

#include "sim/base/intern.h"
#include "sim/trace/box.h"

const char *gm_words(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return gm_intern(text);
}

const char *gm_aspect_words(const struct gm_trace *trace, uint32_t resource, uint32_t channels)
{
    const struct gm_resource *image = &trace->resources[resource];
    const char *aspect = "";
    if (image->format->depth_bits && image->format->stencil_bits)
        aspect = !(channels & GM_ASPECT_STENCIL) ? "the depth of "
                 : channels & GM_ASPECT_DEPTH    ? "the depth and stencil of "
                                                 : "the stencil of ";
    return image->samples > 1 ? gm_words("%s'%s' (%u samples)", aspect, image->name, image->samples)
                              : gm_words("%s'%s'", aspect, image->name);
}

const char *gm_list_words(const GPtrArray *phrases)
{
    g_autoptr(GString) text = g_string_new(phrases->pdata[0]);
    for (uint32_t i = 1; i < phrases->len; i++)
        g_string_append(g_string_append(text, i + 1 < phrases->len ? ", " : " and "), phrases->pdata[i]);
    return gm_intern(text->str);
}

void gm_list_add(GPtrArray *phrases, const char *phrase)
{
    if (!g_ptr_array_find(phrases, phrase, NULL))
        g_ptr_array_add(phrases, (char *)phrase);
}
