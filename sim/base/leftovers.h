/* Temporary files and folders, which must not outlive the process however it ends. */
#ifndef GM_BASE_LEFTOVERS_H
#define GM_BASE_LEFTOVERS_H

struct gm_leftover;

/* A file, or a folder that holds only other leftovers. Called from one thread at a time. */
struct gm_leftover *gm_leftover_add(const char *path);

/* For one that has been renamed or removed. */
void gm_leftover_forget(struct gm_leftover *leftover);

/* Safe in a signal handler. */
void gm_leftovers_remove(void);

#endif
