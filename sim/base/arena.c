#include "sim/base/arena.h"

#include <glib.h>

enum { BLOCK_BYTES = 64 * 1024, ALIGNMENT_BYTES = 16 };

struct gm_arena {
    GPtrArray *blocks;
    GStringChunk *strings;
    char *next;
    size_t left_bytes;
};

struct gm_arena *gm_arena_new(void)
{
    struct gm_arena *arena = g_new0(struct gm_arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->strings = g_string_chunk_new(BLOCK_BYTES / 4);
    return arena;
}

void gm_arena_free(struct gm_arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_string_chunk_free(arena->strings);
    g_free(arena);
}

void gm_arena_adopt(struct gm_arena *arena, void *block)
{
    g_ptr_array_add(arena->blocks, block);
}

static void *new_block(struct gm_arena *arena, size_t count, size_t size_bytes)
{
    void *block = g_malloc0_n(count, size_bytes);
    gm_arena_adopt(arena, block);
    return block;
}

void *gm_arena_alloc(struct gm_arena *arena, size_t count, size_t size_bytes)
{
    size_t total_bytes;
    if (!g_size_checked_mul(&total_bytes, count, size_bytes) || total_bytes > BLOCK_BYTES / 4)
        return new_block(arena, count, size_bytes);
    total_bytes = (MAX(total_bytes, 1) + ALIGNMENT_BYTES - 1) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
    if (total_bytes > arena->left_bytes) {
        arena->next = new_block(arena, 1, BLOCK_BYTES);
        arena->left_bytes = BLOCK_BYTES;
    }
    arena->next += total_bytes;
    arena->left_bytes -= total_bytes;
    return arena->next - total_bytes;
}

void *gm_arena_copy(struct gm_arena *arena, const void *items, size_t count, size_t size_bytes)
{
    return count ? memcpy(gm_arena_alloc(arena, count, size_bytes), items, count * size_bytes) : NULL;
}

const char *gm_arena_string(struct gm_arena *arena, const char *text)
{
    return text ? g_string_chunk_insert(arena->strings, text) : NULL;
}
