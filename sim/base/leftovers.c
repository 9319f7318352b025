#include "sim/base/leftovers.h"

#include <glib.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

/* Entries are reused and never freed, so that a signal handler may walk the list at any moment. */
struct gm_leftover {
    struct gm_leftover *next;
    atomic_bool live;
    char path[PATH_MAX];
};

static struct gm_leftover *_Atomic leftovers;

struct gm_leftover *gm_leftover_add(const char *path)
{
    struct gm_leftover *leftover = leftovers;
    while (leftover && leftover->live)
        leftover = leftover->next;
    if (!leftover) {
        leftover = g_new0(struct gm_leftover, 1);
        leftover->next = leftovers;
        leftovers = leftover;
    }
    g_strlcpy(leftover->path, path, sizeof leftover->path);
    leftover->live = true;
    return leftover;
}

void gm_leftover_forget(struct gm_leftover *leftover)
{
    leftover->live = false;
}

static void remove_each(int (*remove_path)(const char *))
{
    for (struct gm_leftover *leftover = leftovers; leftover; leftover = leftover->next)
        if (leftover->live && remove_path(leftover->path) == 0)
            leftover->live = false;
}

void gm_leftovers_remove(void)
{
    remove_each(unlink);
    remove_each(rmdir);
}
