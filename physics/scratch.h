/* Scratch fields, which an operator acquires by name and releases before it returns. All operators
 * share the same few, so a step allocates nothing and finds them in the cache. */
#ifndef WISP_PHYSICS_SCRATCH_H
#define WISP_PHYSICS_SCRATCH_H

#include "engine/field.h"

enum { MAX_SCRATCH_FIELDS = 7 };

typedef struct {
    int count;
    View fields[MAX_SCRATCH_FIELDS];
    const char *names[MAX_SCRATCH_FIELDS]; /* what each one holds, or NULL if it is free */
    WispError *fault;
} Scratch;

Scratch scratch_create(Engine *e, Pool *pool, const Grid *grid, int count, WispError *fault);

/* A field of arbitrary values. If none is free, that is a fault, whose message names them all. */
View scratch_acquire(Scratch *s, const char *name);
void scratch_release(Scratch *s, View field);

/* Lets the caller keep the acquired field, and takes `replacement` as a free one in its place. */
void scratch_exchange(Scratch *s, View field, View replacement);

/* It is a fault if any field is still acquired. */
void scratch_require_released(const Scratch *s);

#endif
