/* The smoother, restriction, prolongation and coarsening kernels of multigrid. */
#include "engine/kernel.h"
#include "engine/wrap.h"
#include "solvers/multigrid/laplacian.h"

typedef struct {
    Laplacian A;
    View inverse_diagonal; /* if A's weights are stored */
    Real uniform_inverse;  /* if not */
    View to, x, b;
    Real omega, omega_next;
    int has_partial_cells;
} LevelArgs;

INLINE Real level_inverse(const LevelArgs *a, int c) {
    return a->A.stored ? AT(a->inverse_diagonal, c) : a->uniform_inverse;
}

/* to = A x; sums x·Ax. */
KERNEL_DOT(multigrid_apply, LevelArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real x = AT(a->x, c), ax = laplacian_at(&a->A, a->x, at);
    AT(a->to, c) = ax;
    return x * ax;
}

/* A Jacobi sweep: x + ω D⁻¹ (b − A x). */
INLINE Real level_relaxed(const LevelArgs *a, Point at) {
    const int c = grid_index(&a->A.grid, at);
    return AT(a->x, c) +
           a->omega * level_inverse(a, c) * (AT(a->b, c) - laplacian_at(&a->A, a->x, at));
}

KERNEL_BY(multigrid_relax, LevelArgs, LAPLACIAN_TAGS(A)) {
    AT(a->to, grid_index(&a->A.grid, at)) = level_relaxed(a, at);
}

/* The same, summing b·to. */
KERNEL_DOT(multigrid_relax_dot, LevelArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real b = AT(a->b, c), x = level_relaxed(a, at);
    AT(a->to, c) = x;
    return b * x;
}

/* Adds the correction x to the solution `to`, and updates its residual b. */
KERNEL_BY(multigrid_correct, LevelArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    AT(a->b, c) -= laplacian_at(&a->A, a->x, at);
    AT(a->to, c) += AT(a->x, c);
}

/* D⁻¹ b, but for a uniform D, which is cheaper to apply once at the end. */
INLINE Real level_scaled(const LevelArgs *a, int c) {
    return a->A.stored ? AT(a->inverse_diagonal, c) * AT(a->b, c) : AT(a->b, c);
}

/* Two sweeps from x = 0 in one pass: with s = D⁻¹ b, to = (ω + ω′) s − ω ω′ D⁻¹ A s. */
KERNEL_BY(multigrid_presmooth, LevelArgs, LAPLACIAN_TAGS(A)) {
    const int c = grid_index(&a->A.grid, at);
    const Real s = level_scaled(a, c), rest = a->A.stored ? 1 : a->uniform_inverse;
    Real as = REAL_NEGATIVE_ZERO;
    FOR_AXES (axis, &a->A.grid) {
        const int step = grid_step(&a->A.grid, axis);
        as += laplacian_across(&a->A, at, axis, level_scaled(a, c - step), s,
                               level_scaled(a, c + step));
    }
    AT(a->to, c) = rest * (a->omega + a->omega_next) * s -
                   rest * a->omega * a->omega_next * level_inverse(a, c) * as;
}

/* Stores 1/D. A cell with no open face has no equation, and keeps x = 0. A level with partial cells
 * uses the true diagonal, since the mirror argument of laplacian_diagonal does not hold there. */
KERNEL_BY(multigrid_invert_diagonal, LevelArgs, TAG(A.grid.is_2d, 2)) {
    Real open = 0;
    FOR_AXES (axis, &a->A.grid)
        open += laplacian_weight(&a->A, at, axis, 0) + laplacian_weight(&a->A, at, axis, 1);
    const Real diagonal = a->has_partial_cells ? open : laplacian_diagonal(&a->A, at);
    AT(a->inverse_diagonal, grid_index(&a->A.grid, at)) = open > 0 ? 1 / diagonal : 0;
}

typedef struct {
    Laplacian A; /* of the fine level */
    View x, b, rows;
    Grid coarse;
    View coarse_x, coarse_b;
    Box cut;   /* covers A.cut: fine i, coarse j and k */
    Real gain; /* scales the coarse equation, so that a fully open face has weight 1 again */
} TransferArgs;

/* The term of (A x)(at) from its lower or upper face across an axis. */
INLINE Real transfer_outflow(const TransferArgs *a, Point at, int axis, int end) {
    const int c = grid_index(&a->A.grid, at), step = grid_step(&a->A.grid, axis);
    return laplacian_weight(&a->A, at, axis, end) *
           (AT(a->x, c) - AT(a->x, end ? c + step : c - step));
}

/* Restriction sums the residual over a coarse cell's children. This is the sum over j and k, for
 * one fine i; the terms of the faces between children cancel. On an odd axis the last coarse cell
 * has one child, which then has both of the outer faces. */
INLINE Real transfer_residual_jk(const TransferArgs *a, Point at) {
    const Grid *g = &a->A.grid;
    Real sum = REAL_NEGATIVE_ZERO;
    UNROLL
    for (int child = 0; child < 4; child++) {
        if (g->is_2d && child >= 2)
            continue;
        const int j = 2 * at.j + child % 2, k = 2 * at.k + child / 2;
        const Point fine = point_of(at.i, int_min(j, g->n[1] - 1), int_min(k, g->n[2] - 1));
        const Real has_j = child % 2 ? (Real)(j == fine.j) : 1,
                   has_k = child / 2 ? (Real)(k == fine.k) : 1;
        Real own = AT(a->b, grid_index(g, fine)) - transfer_outflow(a, fine, 0, 0) -
                   transfer_outflow(a, fine, 0, 1);
        own = has_j * own - transfer_outflow(a, fine, 1, child % 2);
        sum += g->is_2d ? own : has_k * own - has_j * transfer_outflow(a, fine, 2, child / 2);
    }
    return sum;
}

/* Restriction in two passes of unit stride, which vectorise. */
KERNEL_BY(multigrid_restrict_jk, TransferArgs, TAGS_WITHIN(A.grid.is_2d, 2, A.stored, cut)) {
    AT(a->rows, grid_index(&a->A.grid, point_of(at.i, 2 * at.j, 2 * at.k))) =
        transfer_residual_jk(a, at);
}

KERNEL(multigrid_restrict_i, TransferArgs) {
    const int c = grid_index(&a->A.grid, point_of(2 * at.i, 2 * at.j, 2 * at.k));
    const Real second = AT(a->rows, c + 1);
    AT(a->coarse_b, grid_index(&a->coarse, at)) =
        a->gain * (AT(a->rows, c) + (2 * at.i + 1 < a->A.grid.n[0] ? second : 0));
}

/* The same in one. */
KERNEL_BRANCHING(multigrid_restrict, TransferArgs, TAGS(A.grid.is_2d, 2, A.stored, 2)) {
    Real sum = REAL_NEGATIVE_ZERO;
    for (int i = 2 * at.i; i < int_min(2 * at.i + 2, a->A.grid.n[0]); i++)
        sum += transfer_residual_jk(a, point_of(i, at.j, at.k));
    AT(a->coarse_b, grid_index(&a->coarse, at)) = a->gain * sum;
}

/* Adds a coarse cell's value to its children. A point is a pair of them: coarse i, fine j and k. */
KERNEL(multigrid_prolong, TransferArgs) {
    const int c = grid_index(&a->A.grid, point_of(2 * at.i, at.j, at.k));
    const Real x = AT(a->coarse_x, grid_index(&a->coarse, point_of(at.i, at.j / 2, at.k / 2)));
    const Real second = 2 * at.i + 1 < a->A.grid.n[0] ? x : 0;
    AT(a->x, c) += x;
    AT(a->x, c + 1) += second;
}

enum { PASS_WRAP, PASS_PRESMOOTH, PASS_RESTRICT, PASS_PROLONG, PASS_RELAX };

/* One launch of a V-cycle. */
typedef struct {
    int kind;
    Box box;
    union {
        Wrap wrap;
        LevelArgs level;
        TransferArgs transfer;
    } args;
} CyclePass;

typedef struct {
    View passes;
} SmallLevelsArgs;

/* Stage k is pass k of the table, and i numbers the points of its box. */
KERNEL_STAGED(multigrid_small_levels, SmallLevelsArgs) {
    GLOBAL const CyclePass *pass = &AT_AS(CyclePass, a->passes, at.k);
    if (at.i >= box_points(pass->box))
        return;
    const Point point = box_point(pass->box, at.i);
    if (pass->kind == PASS_WRAP) {
        const Wrap wrap = pass->args.wrap;
        wrap_line(&wrap, point.j, point.i);
    } else if (pass->kind == PASS_PRESMOOTH || pass->kind == PASS_RELAX) {
        const LevelArgs level = pass->args.level;
        if (pass->kind == PASS_PRESMOOTH)
            multigrid_presmooth_body(&level, point);
        else
            multigrid_relax_body(&level, point);
    } else {
        const TransferArgs transfer = pass->args.transfer;
        if (pass->kind == PASS_RESTRICT)
            multigrid_restrict_body(&transfer, point);
        else
            multigrid_prolong_body(&transfer, point);
    }
}

typedef struct {
    Laplacian A; /* of the fine level */
    Grid coarse;
    View weight;
    int axis;
    Real width;  /* of a fine cell, in cells of the finest level */
    Real length; /* of the domain along the axis, in the same unit */
    Real gain;
} CoarsenArgs;

/* The distance between the cell centres on either side of face f; the last cell may be partial. At
 * a boundary face it is the distance from the centre to the boundary. */
INLINE Real coarsen_distance(int f, Real width, Real length) {
    const Real below = real_clamp((Real)(f - 1) * width, 0, length);
    const Real above = real_min((Real)(f + 1) * width, length);
    return (above - below) / 2;
}

/* The same, but across a periodic boundary it is the distance from the last centre to the first. */
INLINE Real coarsen_span(const CoarsenArgs *a, int f, int n, Real width) {
    if (a->A.periodic[a->axis] && (f == 0 || f == n))
        return coarsen_distance(0, width, a->length) + coarsen_distance(n, width, a->length);
    return coarsen_distance(f, width, a->length);
}

/* Computes a coarse face's weight, which is area over distance. The areas of the fine faces add up,
 * and the distance doubles except beside a partial cell. */
KERNEL_BRANCHING(multigrid_coarsen, CoarsenArgs, TAG(axis, 3)) {
    const Grid *g = &a->A.grid;
    const int face = point_along(at, a->axis);
    const int end = face == a->coarse.n[a->axis];
    const int cell = end ? g->n[a->axis] - 1 : 2 * face;
    const Point first =
        point_moved(point_of(2 * at.i, 2 * at.j, 2 * at.k), a->axis, cell - 2 * face);
    Real sum = 0;
    for (int child = 0; child < 4; child++) {
        const Point fine = point_moved(point_moved(first, (a->axis + 1) % 3, child % 2),
                                       (a->axis + 2) % 3, child / 2);
        if (fine.i < g->n[0] && fine.j < g->n[1] && fine.k < g->n[2])
            sum += laplacian_stored_weight(&a->A, fine, a->axis, end);
    }
    AT(a->weight, grid_index(&a->coarse, at)) =
        a->gain * sum * coarsen_span(a, cell + end, g->n[a->axis], a->width) /
        coarsen_span(a, face, a->coarse.n[a->axis], 2 * a->width);
}

typedef struct {
    Grid grid;
    View fields[4];
} ClearArgs;

KERNEL(multigrid_clear, ClearArgs) {
    UNROLL
    for (int n = 0; n < 4; n++)
        AT(a->fields[n], grid_index(&a->grid, at)) = 0;
}
