/* Memory that is handed out piece by piece and freed all at once. One thread at a time may use an arena. */
#ifndef GM_BASE_ARENA_H
#define GM_BASE_ARENA_H

#include <stddef.h>

struct gm_arena;

struct gm_arena *gm_arena_new(void);
void gm_arena_free(struct gm_arena *arena);

/* Zeroed, and aligned as malloc's is. */
void *gm_arena_alloc(struct gm_arena *arena, size_t count, size_t size_bytes);
void *gm_arena_copy(struct gm_arena *arena, const void *items, size_t count, size_t size_bytes);
const char *gm_arena_string(struct gm_arena *arena, const char *text);

/* Frees a block of g_malloc's with the arena. */
void gm_arena_adopt(struct gm_arena *arena, void *block);

#endif
