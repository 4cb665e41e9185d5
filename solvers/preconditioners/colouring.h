/* A block multicolour ordering of this rank's rows of a sparse matrix. */
#ifndef WISP_SOLVERS_PRECONDITIONERS_COLOURING_H
#define WISP_SOLVERS_PRECONDITIONERS_COLOURING_H

#include "engine/distribution.h"

/* Block b has the rows from b·length on. No entry couples two blocks of one colour. */
typedef struct {
    int length, blocks, colours;
    int32_t *order;  /* the blocks, by rising colour */
    int32_t *starts; /* of each colour in `order`, and then `blocks` */
} Colouring;

Colouring pool_colouring(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows, int length);

#endif
