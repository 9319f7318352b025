/* Shader text as tokens of one C-like language, from GLSL and from RenderDoc's SPIR-V and DXBC disassembly.
 */
#ifndef GM_IMPORT_SHADER_TEXT_H
#define GM_IMPORT_SHADER_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* Words, numbers and operators, with comments dropped, conditionals decided and plain macros expanded. A
 * macro with parameters becomes a function. */
GPtrArray *gm_shader_tokens(const char *text);

/* DXBC instructions as the body of a main function. */
char *gm_dxbc_as_function(const char *disassembly);

static inline bool gm_is_word(const char *token)
{
    return g_ascii_isalpha(*token) || *token == '_';
}

#endif
