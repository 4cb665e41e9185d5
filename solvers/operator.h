/* A linear map, as the iterative solvers see it: a dense matrix, a sparse one, or any function. */
#ifndef WISP_SOLVERS_OPERATOR_H
#define WISP_SOLVERS_OPERATOR_H

#include "engine/distributed_csr.h"
#include "engine/multivector.h"

typedef struct {
    int64_t rows, cols;
    bool is_complex;
    const void *self; /* passed to each function; it must outlive the operator */

    /* y = A x, for distinct x and y. */
    void (*apply)(Engine *e, const void *self, Array y, Array x);

    /* Optional, for speed: y = A x and xy = Re xᴴy in one pass; and Y = A X. */
    void (*apply_dot)(Engine *e, const void *self, View y, View x, Scalar xy);
    void (*apply_block)(Engine *e, const void *self, Matrix Y, Matrix X);
    bool is_stencil; /* whether engine_chain may take apply_dot */
    /* That of y, or all zeros if the vectors are local. If they are distributed, `rows` and `cols`
     * count this rank's elements, and `apply_dot` sums only those. */
    Distribution distribution;
} Operator;

static inline Distribution operator_distribution(Operator A) {
    return A.distribution.is_distributed ? A.distribution : distribution_local(A.rows);
}

/* The operator on distributed vectors that applies A to each rank's elements. Unless A exchanges
 * elements itself, that is a block-diagonal matrix. */
static inline Operator operator_distributed(Operator A, Distribution d) {
    A.distribution = d;
    return A;
}

Operator operator_of_matrix(const Matrix *A);
Operator operator_of_transpose(const Matrix *A); /* of Aᵀ: a matrix that is stored by rows */
Operator operator_of_csr(const Csr *A);
Operator operator_of_distributed_csr(const DistributedCsr *A);

/* y = d x, element by element, where y may be x. With d = 1 / diag A this is Jacobi's
 * preconditioner. */
Operator operator_of_diagonal(const Array *d);

/* The identity, to use as the preconditioner of an unpreconditioned solve. */
Operator operator_identity(int64_t n, bool is_complex);

void operator_apply(Engine *e, Array y, Operator A, Array x);
void operator_apply_dot(Engine *e, View y, Operator A, View x, Scalar xy);
void operator_apply_block(Engine *e, Matrix Y, Operator A, Matrix X);

/* Allocates an A.rows × count multivector of zeros, complex if A is. */
Matrix operator_columns(Engine *e, Pool *pool, Operator A, int64_t count);

static inline int64_t element_size(bool is_complex) {
    return is_complex ? sizeof(Complex) : sizeof(Real);
}

#endif
