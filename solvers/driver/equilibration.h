/* Scales the rows and columns of a matrix by powers of two, so that all have about the same norm.
 * That is exact, and removes what units and penalty entries add to the condition number. */
#ifndef WISP_SOLVERS_DRIVER_EQUILIBRATION_H
#define WISP_SOLVERS_DRIVER_EQUILIBRATION_H

#include "solvers/driver/traits.h"

/* Entry (i, j) of `scaled` is the original's times 2^(rows[i] + cols[j]). A Hermitian matrix stays
 * Hermitian. The rows of a tall matrix and the columns of a wide one are not scaled separately,
 * because that would change the solution. */
typedef struct {
    Problem scaled;
    int *rows, *cols; /* whole on every rank */
    bool is_uniform;  /* all entries have the same factor */
    Traits traits;    /* of the original */
} Equilibration;

/* It copies the matrix only if it must scale it. The caller checks the engine afterwards. */
Equilibration equilibrate(Engine *e, Pool *pool, const Problem *p);

/* Sets this rank's factors to 2^(their exponent − the greatest of all), from the exponents of all
 * ranks, and returns that greatest. */
int relative_factors(double *factors, const int *exponents, Distribution d);

#endif
