#include "sim/base/intern.h"

#include <glib.h>
#include <pthread.h>

const char *gm_intern(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GStringChunk *texts;
    pthread_mutex_lock(&lock);
    if (!texts)
        texts = g_string_chunk_new(4096);
    const char *kept = g_string_chunk_insert_const(texts, text);
    pthread_mutex_unlock(&lock);
    return kept;
}
