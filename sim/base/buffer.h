/* Growing buffers for bulk data. A page fault costs more than filling the page does, so large buffers ask for
 * huge pages, and are recycled through a bounded pool that all threads share. */
#ifndef GM_BASE_BUFFER_H
#define GM_BASE_BUFFER_H

#include <glib.h>

/* All zero is an empty buffer. */
struct gm_buffer {
    void *data; /* aligned to 64 bytes, and not zeroed */
    size_t size_bytes, capacity_bytes;
};

/* Makes room for at least this much. The first size_bytes are kept, though they may move. */
void gm_buffer_grow(struct gm_buffer *buffer, size_t capacity_bytes);

/* Leaves the buffer empty. */
void gm_buffer_release(struct gm_buffer *buffer);

/* Where `extra_bytes` more can be written. The caller adds what it used to size_bytes. */
static inline void *gm_buffer_room(struct gm_buffer *buffer, size_t extra_bytes)
{
    if (G_UNLIKELY(buffer->size_bytes + extra_bytes >= buffer->capacity_bytes))
        gm_buffer_grow(buffer, buffer->size_bytes + extra_bytes + 1);
    return (char *)buffer->data + buffer->size_bytes;
}

static inline void *gm_buffer_append(struct gm_buffer *buffer, size_t extra_bytes)
{
    void *room = gm_buffer_room(buffer, extra_bytes);
    buffer->size_bytes += extra_bytes;
    return room;
}

/* Forgets the contents, and gives `size_bytes` of scratch space. */
static inline void *gm_buffer_reset(struct gm_buffer *buffer, size_t size_bytes)
{
    buffer->size_bytes = 0;
    return gm_buffer_append(buffer, size_bytes);
}

#endif
