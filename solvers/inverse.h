/* (A − shift I)⁻¹ as an operator, for inverse iteration. */
#ifndef WISP_SOLVERS_INVERSE_H
#define WISP_SOLVERS_INVERSE_H

#include "solvers/solver.h"

typedef struct {
    Problem shifted;
    Choices choices;
    int current; /* of those; past the last once all have failed */
    Pool pool;   /* of the current solver */
    const Solver *solver;
    double tolerance;
} Inverse;

/* Sets `inverse` to the operator, which gives NaN once no method can solve. `count` eigenvalues are
 * wanted, to `tolerance`. NULL if the engine has failed. */
const Inverse *pool_inverse(Engine *e, Pool *pool, Operator *inverse, const Problem *p,
                            Number shift, int count, double tolerance);

static inline bool inverse_has_failed(const Inverse *inverse) {
    return inverse->current >= inverse->choices.count;
}

#endif
