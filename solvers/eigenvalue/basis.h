/* Orthonormal columns, by classical Gram–Schmidt that is repeated while it cancels. Daniel, Gragg,
 * Kaufman and Stewart, Math. Comp. 30 (1976). The inner product is that of the eigenproblem. */
#ifndef WISP_SOLVERS_EIGENVALUE_BASIS_H
#define WISP_SOLVERS_EIGENVALUE_BASIS_H

#include "solvers/eigenvalue/eigenproblem.h"

typedef struct {
    Distribution d;
    Operator B; /* of the inner product */
    Matrix V;
    Matrix weighted; /* B times the newest columns */
    Array small;     /* coefficients on the engine */
    Number *small_on_host;
    double *removed;
    Scalar sum;
    uint64_t seed; /* of the next random column */
} Basis;

/* For `columns` in all, of which at most `block` are added at once. */
Basis basis_create(Engine *e, Pool *pool, const Eigenproblem *problem, int columns, int block,
                   uint64_t seed);

void basis_randomize(Engine *e, Basis *b, int first, int count);

/* Where the coefficients of new columns go, each at its column's index. `to` may be NULL. */
typedef struct {
    Number *to;
    int stride;
} Coefficients;

/* Orthonormalises `count` columns from `first` on, against all before each. The caller expects them
 * to lie mostly along those from `recent` on. A column that depends on the others gets a
 * coefficient of 0 and a random direction, or zeros if no direction is left. */
void basis_extend(Engine *e, Basis *b, int first, int count, int recent, Coefficients H);

/* Replaces the `count` columns X from `first` on by the `kept` columns of X Y. It overwrites Y. */
void basis_rotate(Engine *e, const Basis *b, int first, int count, Number *Y, int kept);

#endif
