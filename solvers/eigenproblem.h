/* A v = λ v: the question, and how near an estimate is to its answer. */
#ifndef WISP_SOLVERS_EIGENPROBLEM_H
#define WISP_SOLVERS_EIGENPROBLEM_H

#include "solvers/operator.h"

typedef struct {
    Operator A;
    bool is_hermitian; /* if known; the eigenvalues are then exactly real */
    /* To find the eigenvalues nearest a shift, and not the greatest: a multiple of about
     * (A − shift I)⁻¹. Its `apply` is NULL otherwise. */
    Operator inverse;
    Number shift;
} Eigenproblem;

typedef struct {
    Number value;
    double gap; /* ‖Av − λv‖, for ‖v‖ = 1 */
} Estimate;

/* What an estimate is held to. */
typedef struct {
    double tolerance;
    double reach; /* the greatest ‖Av‖ seen so far, which stands for ‖A‖ */
} Standard;

static inline bool eigenproblem_is_shifted(const Eigenproblem *problem) {
    return problem->inverse.apply;
}

/* The most that rounding is taken to leave of A v = 0: 3e-6 of the reach in f32, 3e-13 in f64. */
static inline double standard_rounding(Standard s) {
    return pow((double)REAL_EPSILON, 0.8) * s.reach;
}

static inline double estimate_residual(Estimate x) {
    return x.value == 0 ? x.gap : x.gap / cabs(x.value);
}

static inline bool estimate_meets(Estimate x, Standard s) {
    return x.gap <= (x.value == 0 ? standard_rounding(s) : s.tolerance * cabs(x.value));
}

/* An eigenvalue that is only rounding can meet no relative tolerance, and is zero. */
static inline Estimate estimate_tidied(Estimate x, Standard s) {
    const bool is_noise = cabs(x.value) <= 8 * (double)REAL_EPSILON * s.reach;
    return is_noise && !estimate_meets(x, s) ? (Estimate){0, hypot(x.gap, cabs(x.value))} : x;
}

#endif
