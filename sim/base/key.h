/* Config keys. The module that uses a key declares it once; parsing, --set, --vary, errors, schemas and the
 * reference all come from that declaration. */
#ifndef GM_BASE_KEY_H
#define GM_BASE_KEY_H

#include <stddef.h>
#include <stdint.h>

enum gm_key_type {
    GM_KEY_BOOL,     /* bool */
    GM_KEY_COUNT,    /* uint32_t */
    GM_KEY_BYTES,    /* uint64_t, written with any size suffix */
    GM_KEY_REAL,     /* double */
    GM_KEY_OPTIONAL, /* double, NAN when written as `none` */
    GM_KEY_CHOICE,   /* uint32_t: an index for `choice` */
};

/* A table of keys ends with a NULL name. */
struct gm_key {
    const char *name; /* within its section: "size" */
    enum gm_key_type type;
    size_t offset;       /* of the field, in the module's own struct */
    const char *initial; /* the value where no config gives one, as a user would write it */
    const char *unit;    /* "" if none */
    double min, max;
    const char *meaning;
    const char *(*choice)(uint32_t index); /* the name of each choice, NULL past the last */
    uint32_t models;                       /* GM_FOR_ bits of the models that use the key; 0 for all */
};

enum { GM_FOR_IMR = 1, GM_FOR_TBR = 2, GM_FOR_DCR = 4 };

/* Defines a `choice` function from a list of names. */
#define GM_CHOICES(function, ...)                                          \
    static const char *function(uint32_t index)                            \
    {                                                                      \
        static const char *const names[] = {__VA_ARGS__};                  \
        return index < sizeof names / sizeof *names ? names[index] : NULL; \
    }

/* The first stage of a replay that a section of keys can change. Runs that agree above a stage share it. */
enum gm_stage { GM_STAGE_PIPELINE, GM_STAGE_UNITS, GM_STAGE_SHARED, GM_STAGE_TIMING, GM_STAGE_REPORT };

#endif
