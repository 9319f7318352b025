/* Text that lasts as long as the process. */
#ifndef GM_BASE_INTERN_H
#define GM_BASE_INTERN_H

/* Equal texts give the same pointer. Unlike g_intern_string, it loses no memory as it grows. */
const char *gm_intern(const char *text);

#endif
