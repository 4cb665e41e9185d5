/* A v = λ v: the question, and how near an estimate is to its answer. */
#ifndef WISP_SOLVERS_EIGENVALUE_EIGENPROBLEM_H
#define WISP_SOLVERS_EIGENVALUE_EIGENPROBLEM_H

#include "solvers/operator.h"

/* Shift and invert, as solvers/eigenvalue/shift_invert.h sets it up: an eigenvalue θ of the
 * operator stands for λ = pole + 1/θ, and those nearest the shift are wanted. All zeros for any
 * other problem. */
typedef struct {
    Number pole, shift;
    double resolution; /* the error that rounding leaves in any λ */
} SpectralTransform;

typedef struct {
    Operator A;
    bool is_hermitian; /* if known; the eigenvalues are then exactly real */
    bool is_inverse;
    SpectralTransform transform;
} Eigenproblem;

typedef struct {
    Number value;
    double gap; /* ‖Av − λv‖, for ‖v‖ = 1 */
} Estimate;

/* What an estimate is held to. */
typedef struct {
    double tolerance;
    double norm_estimate; /* the greatest ‖Av‖ seen so far, which stands for ‖A‖ */
    SpectralTransform transform;
} ConvergenceTest;

/* The most that rounding is taken to leave of A v = 0: 3e-6 of the reach in f32, 3e-13 in f64. */
static inline double convergence_rounding(ConvergenceTest s) {
    return pow((double)REAL_EPSILON, 0.8) * s.norm_estimate;
}

static inline double estimate_residual(Estimate x) {
    return x.value == 0 ? x.gap : x.gap / cabs(x.value);
}

/* The tolerance is relative to λ. For an inverse that is |λθ| times the tolerance for θ, down to
 * what the solves can reach. An exact 0 may have a residual just above underflow. */
static inline bool estimate_has_converged(Estimate x, ConvergenceTest s) {
    const double size = cabs(x.value), least = fmax(s.tolerance / 100, 20 * (double)REAL_EPSILON);
    const double tolerance =
        fmax(s.tolerance * cabs(1 + s.transform.pole * x.value), fmin(s.tolerance, least));
    return size == 0 ? x.gap <= 0x1p-500 * s.norm_estimate
                     : x.gap <= (tolerance + s.transform.resolution * size) * size;
}

/* Whether λ is lost in the rounding of A v. It may be zero, or a small eigenvalue of a graded
 * matrix that has yet to converge. */
static inline bool estimate_is_noise(Estimate x, ConvergenceTest s) {
    return !estimate_has_converged(x, s) &&
           cabs(x.value) <= 8 * (double)REAL_EPSILON * s.norm_estimate &&
           x.gap <= convergence_rounding(s);
}

#endif
