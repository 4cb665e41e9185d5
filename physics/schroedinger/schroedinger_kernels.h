#include "engine/complex.h"
#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    View psi[2];
    Velocity u;
    View q; /* the potential that the projection takes off u, m/s × cells */
    View p;
    Real unit;        /* ħ / h: the speed of one radian a cell */
    Real inverse_dt;  /* h / dt */
    Real dispersion;  /* ħ dt (2π/h)² / 2 */
    int left;         /* from a node to the one before it in x, which differs in the first column */
    GridShape shape;  /* of a constraint; for a ring, its centre p, normal q and radius */
    Vec3 wave, pivot; /* radians a cell, and where the phase is `phase` */
    Real phase;
} WaveArgs;

INLINE Int64 node_of(const WaveArgs *a, Point at) {
    return at.i + a->grid.n[0] * (at.j + (Int64)a->grid.n[1] * at.k);
}

/* The node before one along an axis, round the side if need be. */
INLINE Int64 node_around(const WaveArgs *a, Point at, int axis) {
    return node_of(a, point_moved(at, axis, point_along(at, axis) == 0 ? a->grid.n[axis] - 1 : -1));
}

/* The same, in a launch that has set `left`. */
INLINE Int64 node_before(const WaveArgs *a, Point at, int axis) {
    return axis == 0 ? node_of(a, at) + a->left : node_around(a, at, axis);
}

INLINE Complex psi_at(const WaveArgs *a, int part, Int64 node) {
    return element_at(a->psi[part], node, 1);
}

INLINE void psi_set(const WaveArgs *a, int part, Int64 node, Complex z) {
    AT(a->psi[part], 2 * node) = z.re;
    AT(a->psi[part], 2 * node + 1) = z.im;
}

INLINE Complex polar(Real length, Real angle) {
    return complex_of(length * real_cos(angle), length * real_sin(angle));
}

INLINE Real complex_square(Complex z) {
    return z.re * z.re + z.im * z.im;
}

/* Σ conj(ψ(from)) ψ(to), whose argument does not depend on the lengths of the two. */
INLINE Complex psi_overlap(const WaveArgs *a, Int64 from, Int64 to) {
    const Complex x = psi_at(a, 0, from), y = psi_at(a, 1, from);
    return complex_add(complex_times(complex_of(x.re, -x.im), psi_at(a, 0, to)),
                       complex_times(complex_of(y.re, -y.im), psi_at(a, 1, to)));
}

INLINE Real wave_phase(const WaveArgs *a, Point at) {
    return a->phase +
           vec3_dot(a->wave, vec3_minus(position_of(&a->grid, AT_CENTERS, at), a->pivot));
}

/* A uniform stream. The small ψ₂ keeps ψ from vanishing in the cores of vortices. */
KERNEL(wave_start, WaveArgs) {
    psi_set(a, 0, node_of(a, at), polar(1, wave_phase(a, at)));
    psi_set(a, 1, node_of(a, at), polar((Real)0.01, wave_phase(a, at)));
}

/* A vortex ring: the phase of ψ₁ grows by 2π through a disc that is five cells thick. */
KERNEL(wave_add_ring, WaveArgs) {
    Vec3 d = vec3_minus(position_of(&a->grid, AT_CENTERS, at), a->shape.p);
    FOR_AXES (axis, &a->grid) {
        const Real n = (Real)a->grid.n[axis];
        d = vec3_moved(d, vec3_unit(axis), -n * real_floor(vec3_along(d, axis) / n + (Real)0.5));
    }
    const Real z = vec3_dot(d, a->shape.q);
    if (real_abs(z) <= (Real)2.5 && vec3_length(vec3_moved(d, a->shape.q, -z)) < a->shape.radius)
        psi_set(a, 0, node_of(a, at),
                complex_times(psi_at(a, 0, node_of(a, at)),
                              polar(1, (Real)3.14159265358979324 * (1 + z / (Real)2.5))));
}

/* On the spectra: i ħ ∂ψ/∂t = −(ħ²/2) ∇²ψ turns a mode by −ħ |k|² dt / 2. */
KERNEL(wave_evolve, WaveArgs) {
    Real square = 0, cells = 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int n = a->grid.n[axis], m = point_along(at, axis);
        const Real turns = (Real)int_min(m, n - m) / (Real)n;
        square += turns * turns;
        cells *= (Real)n;
    }
    const Complex factor = polar(1 / cells, -a->dispersion * square);
    psi_set(a, 0, node_of(a, at), complex_times(psi_at(a, 0, node_of(a, at)), factor));
    psi_set(a, 1, node_of(a, at), complex_times(psi_at(a, 1, node_of(a, at)), factor));
}

KERNEL_BY(wave_velocity, WaveArgs, TAG(grid.is_2d, 2)) {
    FOR_AXES (axis, &a->grid) {
        const Complex turn = psi_overlap(a, node_before(a, at, axis), node_of(a, at));
        AT(a->u.along[axis], grid_index(&a->grid, at)) = a->unit * real_atan2(turn.im, turn.re);
    }
}

/* q = h div u. Sums its squares in radians, which are in range whatever the scene's units. */
KERNEL_SUM_BY(wave_divergence, WaveArgs, TAG(grid.is_2d, 2)) {
    const Real divergence = velocity_divergence(&a->grid, &a->u, grid_index(&a->grid, at));
    AT(a->q, node_of(a, at)) = divergence;
    const Real angle = divergence * (1 / a->unit);
    return wide_product(angle, angle);
}

/* Inside the shape, ψ becomes what the gauge q would turn into the plane wave. */
KERNEL(wave_constrain, WaveArgs) {
    const Int64 node = node_of(a, at);
    if (shape_surface(&a->shape, position_of(&a->grid, AT_CENTERS, at)).distance > 0)
        return;
    const Real angle = wave_phase(a, at) + AT(a->q, node) / a->unit;
    psi_set(a, 0, node, polar(real_sqrt(complex_square(psi_at(a, 0, node))), angle));
    psi_set(a, 1, node, polar(real_sqrt(complex_square(psi_at(a, 1, node))), angle));
}

/* Recomputes the velocity, with each angle taken within ±π as it would be after that gauge; sums
 * the change. */
KERNEL_REDUCE(wave_update_velocity, WaveArgs, WideVec3, wide_vec3(0, 0, 0), wide_vec3_add,
              TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    Vec3 change = vec3_of(0, 0, 0);
    FOR_AXES (axis, &a->grid) {
        const Int64 node = node_of(a, at), before = node_around(a, at, axis);
        const Real gauge = (AT(a->q, node) - AT(a->q, before)) / a->unit;
        const Complex turn = complex_times(psi_overlap(a, before, node), polar(1, -gauge));
        const Real u = a->unit * (gauge + real_atan2(turn.im, turn.re));
        change = vec3_with(change, axis, u - AT(a->u.along[axis], c));
        AT(a->u.along[axis], c) = u;
    }
    return wide_vec3((Wide)change.x, (Wide)change.y, (Wide)change.z);
}

/* ψ = e^(−i q h/ħ) ψ / |ψ|, which takes ∇q off the velocity. */
KERNEL_BY(wave_gauge, WaveArgs, TAG(grid.is_2d, 2)) {
    const int c = grid_index(&a->grid, at);
    const Int64 node = node_of(a, at);
    const Complex x = psi_at(a, 0, node), y = psi_at(a, 1, node);
    const Real q = AT(a->q, node), length = real_sqrt(complex_square(x) + complex_square(y));
    const Complex factor = polar(1 / real_max(length, REAL_MIN), -q / a->unit);
    psi_set(a, 0, node, complex_times(x, factor));
    psi_set(a, 1, node, complex_times(y, factor));
    AT(a->p, c) = q * a->inverse_dt;
    FOR_AXES (axis, &a->grid)
        AT(a->u.along[axis], c) -= q - AT(a->q, node_before(a, at, axis));
}
