/* The eigenproblem A v = λ v, and the convergence test for its estimates. */
#ifndef WISP_SOLVERS_EIGENVALUE_EIGENPROBLEM_H
#define WISP_SOLVERS_EIGENVALUE_EIGENPROBLEM_H

#include "solvers/operator.h"

/* The shift-and-invert transform that transform.h sets up. An eigenvalue θ of the operator
 * corresponds to λ = pole + 1/θ, and the λ nearest the shift are wanted. It is all zeros for any
 * other problem. */
typedef struct {
    Number pole, shift;
    double resolution; /* the error that rounding leaves in any λ */
} SpectralTransform;

typedef struct {
    Operator A;
    bool is_hermitian; /* if known; the eigenvalues are then exactly real */

    WispWhich which; /* the greatest in modulus, unless it is set */

    /* To find the eigenvalues nearest `shift` in place of the greatest: any multiple of
     * (A − shift I)⁻¹. Otherwise its `apply` is NULL. */
    Operator inverse;
    Number shift;

    /* A positive semidefinite B, if vectors are to be orthonormal in the inner product xᴴB y, and
     * `is_hermitian` refers to that. Otherwise its `apply` is NULL. */
    Operator inner_product;

    /* If above 0, Krylov–Schur stops once it foresees more than this many further iterations. */
    double allowance;

    /* Whether a small matrix is taken in a random basis. The rounding then splits a defective
     * eigenvalue, so that its left and right eigenvectors are not orthogonal. */
    bool is_rotated;

    /* For transform.h, which refines the pairs itself: whether A is already such an inverse. */
    bool is_inverse;
    SpectralTransform transform;
} Eigenproblem;

typedef struct {
    Number value;
    double residual_norm; /* the residual norm ‖Av − λv‖, for ‖v‖ = 1 */
} Estimate;

/* The parameters of the convergence test. */
typedef struct {
    double tolerance;
    double norm_estimate; /* of ‖A‖: the largest ‖Av‖ seen so far */
    SpectralTransform transform;
    double floor; /* a residual norm that is small enough for any λ */
} ConvergenceTest;

/* The level below which ‖A v‖ counts as rounding error: 3e-6 ‖A‖ in f32, and 3e-13 ‖A‖ in f64. */
static inline double convergence_rounding(ConvergenceTest s) {
    return pow((double)REAL_EPSILON, 0.8) * s.norm_estimate;
}

static inline double estimate_residual(Estimate x) {
    return x.value == 0 ? x.residual_norm : x.residual_norm / cabs(x.value);
}

/* The tolerance is relative to λ. With shift-and-invert, the tolerance for θ is therefore |λθ|
 * times as large, but no tighter than the solves can reach. An eigenvalue of exactly 0 may have a
 * residual just above underflow. */
static inline bool estimate_has_converged(Estimate x, ConvergenceTest s) {
    const double size = cabs(x.value), least = fmax(s.tolerance / 100, 20 * (double)REAL_EPSILON);
    const double tolerance =
        fmax(s.tolerance * cabs(1 + s.transform.pole * x.value), fmin(s.tolerance, least));
    return x.residual_norm <= s.floor + (size == 0
                                             ? 0x1p-500 * s.norm_estimate
                                             : (tolerance + s.transform.resolution * size) * size);
}

/* Whether λ is lost in the rounding of A v. It may be zero, or a small eigenvalue of a graded
 * matrix that has yet to converge. */
static inline bool estimate_is_noise(Estimate x, ConvergenceTest s) {
    return !estimate_has_converged(x, s) &&
           cabs(x.value) <= 8 * (double)REAL_EPSILON * s.norm_estimate &&
           x.residual_norm <= convergence_rounding(s);
}

#endif
