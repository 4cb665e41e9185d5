/* One step of coarsening by smoothed aggregation, on the host.
 * Vaněk, Mandel and Brezina, Computing 56 (1996). */
#ifndef WISP_SOLVERS_PRECONDITIONERS_AGGREGATION_H
#define WISP_SOLVERS_PRECONDITIONERS_AGGREGATION_H

#include "engine/array.h"

/* One level's matrix, and what coarsening needs to know of its unknowns. */
typedef struct {
    const WispMatrix *A;
    const double *constant; /* a positive vector that A nearly annihilates; NULL for ones */
    const uint8_t *kinds;   /* which of a node's unknowns each is; NULL if a node has one */
    bool is_hermitian;
    bool is_coarse, is_convective; /* the second is found on the finest level */
} AmgProblem;

typedef struct {
    const WispMatrix *P, *R; /* prolongation and restriction; NULL if nothing can be aggregated */
    AmgProblem coarse;       /* R A P */
} Coarsening;

/* Finds whether consecutive unknowns form nodes, like the displacements of an elastic body, and
 * returns their kinds. */
const uint8_t *pool_unknown_kinds(Engine *e, Pool *pool, const WispMatrix *A);

/* `radius` is the spectral radius of D⁻¹A. P and R belong to `of_transfers`. */
Coarsening pool_coarsening(Engine *e, Pool *pool, Pool *of_transfers, const AmgProblem *fine,
                           double radius);

#endif
