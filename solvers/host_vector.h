/* Reductions of a distributed vector on the host, of which each rank holds its own elements. */
#ifndef WISP_SOLVERS_HOST_VECTOR_H
#define WISP_SOLVERS_HOST_VECTOR_H

#include "base/host_algebra.h"
#include "engine/distribution.h"

/* As numbers_dot, numbers_norm and numbers_max_abs, over all ranks. */

static inline Number host_dot(Engine *e, Distribution d, const Number *x, const Number *y) {
    const Number own = numbers_dot(x, y, d.count);
    const double re = distributed_sum(e, d, creal(own));
    return number_of(re, distributed_sum(e, d, cimag(own)));
}

static inline double host_norm(Engine *e, Distribution d, const Number *x) {
    return distributed_hypot(e, d, numbers_norm(x, d.count));
}

static inline double host_max_abs(Engine *e, Distribution d, const Number *x,
                                  const double *weights) {
    return distributed_max(e, d, numbers_max_abs(x, weights, d.count));
}

#endif
