/* The start and the end of every example. */
#ifndef WISP_EXAMPLES_EXAMPLE_H
#define WISP_EXAMPLES_EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>

#include "engine/array.h"

/* The first device of whichever engine the program was built for. */
static inline Engine *example_start(void) {
    WispError error = {0};
    Engine *e = engine_create(0, 0, &error);
    if (!e) {
        fprintf(stderr, "%s\n", error.message);
        exit((int)error.status);
    }
    return e;
}

/* The first error sticks to the engine, so one check covers every call. Gives the exit status. */
static inline int example_finish(Engine *e, Pool *pool) {
    const WispStatus status = engine_error(e)->status;
    if (status != WISP_OK)
        fprintf(stderr, "%s\n", engine_error(e)->message);
    pool_free(e, pool);
    engine_destroy(e);
    return (int)status;
}

#endif
