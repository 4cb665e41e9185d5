/* The eigenvalues and eigenvectors of a small matrix, on the host and in double. */
#ifndef WISP_ENGINE_SMALL_EIGEN_H
#define WISP_ENGINE_SMALL_EIGEN_H

#include <stdbool.h>
#include <stdint.h>

#include "base/number.h"

typedef struct {
    int n;
    bool is_complex, is_hermitian;
    Number *values;  /* a real matrix's come as exact conjugates, side by side */
    Number *vectors; /* column-major, each of unit norm */
    Number *scratch; /* small_eigen_scratch(n) elements */
} SmallEigen;

static inline int64_t small_eigen_scratch(int64_t n) {
    return n * (n + 8);
}

/* Solves the eigenproblem of the column-major n × n matrix H. Returns false if H is not finite, or
 * the QR iteration fails. */
bool small_eigen_solve(const SmallEigen *s, const Number *H);

/* Sets Y to `count` orthonormal Schur vectors of H, which span its invariant subspace for the
 * eigenvalues nearest those in `wanted`. For a real H they are real, and it adds the mate of a
 * conjugate. Returns their number, or 0 if it fails. Y needs room for n columns. */
int small_schur_vectors(const SmallEigen *s, const Number *H, const Number *wanted, int count,
                        Number *Y);

#endif
