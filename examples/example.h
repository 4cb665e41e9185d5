/* The setup and teardown that every example shares. */
#ifndef WISP_EXAMPLES_EXAMPLE_H
#define WISP_EXAMPLES_EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>

#include "engine/array.h"

/* Opens the first device of whichever engine the program was built for. */
static inline Engine *example_start(void) {
    WispError error = {0};
    Engine *e = engine_create(0, 0, &error);
    if (!e) {
        fprintf(stderr, "%s\n", error.message);
        exit((int)error.status);
    }
    return e;
}

/* Reports any error, frees everything and returns the exit status. The engine keeps its first
 * error, so this one check covers every call. */
static inline int example_finish(Engine *e, Pool *pool) {
    const WispStatus status = engine_error(e)->status;
    if (status != WISP_OK)
        fprintf(stderr, "%s\n", engine_error(e)->message);
    pool_free(e, pool);
    engine_destroy(e);
    return (int)status;
}

#endif
