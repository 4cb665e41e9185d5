#include "engine/kernel.h"
#include "engine/squares.h"
#include "physics/diagnostics/mean.h"
#include "physics/smoke/divergence.h"
#include "solvers/multigrid/laplacian.h"

typedef struct {
    Laplacian A;
    Velocity u;
    Velocity aperture, wall; /* if the weights are stored */
    View p, r;
    View source;  /* the h div u that is wanted, if not 0 */
    Real courant; /* dt / h */
    Real scale;   /* of the sums of squares */
    Scalar mean;  /* of the new pressure, over the cells that have an equation */
    int axis;
    View total;        /* the pressure of which p is an increment */
    Real is_increment; /* 1 if so; 0 if the two are one field */
    View guess;        /* holds the increment before p, and gets the next one's */
    Real lead;         /* 1 to extrapolate that, or 0 */
    Real alpha;        /* ν dt / h² */
} PressureArgs;

typedef struct {
    Real b, r, u, p; /* sums of squares */
    Real peak;       /* of b, u and p */
} PressureSquares;

INLINE PressureSquares pressure_squares(Real b, Real r, Real u, Real p, Real peak) {
    const PressureSquares squares = {b, r, u, p, peak};
    return squares;
}

INLINE PressureSquares pressure_squares_add(PressureSquares x, PressureSquares y) {
    return pressure_squares(x.b + y.b, x.r + y.r, x.u + y.u, x.p + y.p, real_max(x.peak, y.peak));
}

INLINE Real pressure_divergence(const PressureArgs *a, int c) {
    return a->A.stored ? cut_cell_divergence(&a->A.grid, &a->u, a->aperture.along, &a->wall, c)
                       : velocity_divergence(&a->A.grid, &a->u, c);
}

/* 1 for a cell with an open face, and else 0. */
INLINE Real pressure_has_equation(const PressureArgs *a, Point at) {
    Real opening = 0;
    FOR_DIRECTIONS (direction, &a->A.grid)
        opening += laplacian_stored_weight(&a->A, at, direction / 2, direction % 2);
    return (Real)(opening > 0);
}

/* The gradient acts on a face by its mobility, however little of it is open. */
INLINE Real pressure_face_weight(const PressureArgs *a, Point at, int axis, int end) {
    const int face = grid_index(&a->A.grid, at) + end * grid_step(&a->A.grid, axis);
    const Real weight = laplacian_weight(&a->A, at, axis, end);
    return a->A.stored ? weight / real_max(AT(a->aperture.along[axis], face), REAL_MIN) : weight;
}

/* r = b − A p for the equation A p = b = −(h²/dt) (div u − source). */
INLINE PressureSquares pressure_residual_at(const PressureArgs *a, Point at, int has_source) {
    const Grid *g = &a->A.grid;
    const int c = grid_index(g, at);
    const Real divergence = pressure_divergence(a, c);
    const Real b =
        (has_source ? divergence - pressure_has_equation(a, at) * AT(a->source, c) : divergence) *
        (-1 / a->courant);
    const Real p = AT(a->p, c), r = b - laplacian_at(&a->A, a->p, at);
    Real speed = 0;
    FOR_AXES (axis, g)
        speed = real_max(speed, real_abs(AT(a->u.along[axis], c)));
    AT(a->r, c) = r;
    return pressure_squares(scaled_square(b, a->scale), scaled_square(r, a->scale),
                            scaled_square(speed, a->scale), scaled_square(p, a->scale),
                            real_max(real_max(real_abs(b), real_abs(p)), speed));
}

KERNEL_REDUCE(pressure_residual, PressureArgs, PressureSquares, pressure_squares(0, 0, 0, 0, 0),
              pressure_squares_add, LAPLACIAN_TAGS(A)) {
    return pressure_residual_at(a, at, 0);
}

KERNEL_REDUCE(pressure_residual_with_source, PressureArgs, PressureSquares,
              pressure_squares(0, 0, 0, 0, 0), pressure_squares_add, LAPLACIAN_TAGS(A)) {
    return pressure_residual_at(a, at, 1);
}

/* u −= dt ∇p on the lower faces of a cell; takes the mean of the new pressure. */
KERNEL_REDUCE(pressure_subtract_gradient, PressureArgs, Mean, mean_of(0, 0), mean_add,
              LAPLACIAN_TAGS(A)) {
    const Grid *g = &a->A.grid;
    const int c = grid_index(g, at);
    const Real p = AT(a->p, c);
    FOR_AXES (axis, g)
        AT(a->u.along[axis], c) -= a->courant * pressure_face_weight(a, at, axis, 0) *
                                   (p - AT(a->p, c - grid_step(g, axis)));
    return mean_term(p + a->is_increment * AT(a->total, c), pressure_has_equation(a, at));
}

/* The same on the upper face of a cell beside an open side, beyond which p = 0. */
KERNEL_BY(pressure_subtract_gradient_open, PressureArgs, TAG(axis, 3)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->u.along[a->axis], c + grid_step(&a->A.grid, a->axis)) +=
        a->courant * pressure_face_weight(a, at, a->axis, 1) * AT(a->p, c);
}

/* A cell with no equation gets zero, in place of what the V-cycle left there. */
KERNEL_BY(pressure_remove_mean, PressureArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->p, c) =
        pressure_has_equation(a, at) * (AT(a->p, c) - mean_value(SCALAR_AS(Mean, a->mean)));
}

/* The rotational form: total += p − ν div u / 2, where the divergence that was removed is
 * −(dt/h²) A p. Without that term, a viscous fluid's pressure would take α steps to settle. With
 * the usual ν div u, an open side is unstable. Timmermans, Minev and Van de Vosse, Int. J. Numer.
 * Meth. Fluids 22 (1996). */
KERNEL_BY(pressure_accumulate, PressureArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real p = AT(a->p, c);
    AT(a->total, c) += p + a->alpha / 2 * laplacian_at(&a->A, a->p, at);
    AT(a->guess, c) = p + a->lead * (p - AT(a->guess, c));
}
