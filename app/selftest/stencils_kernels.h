/* The kernels of the checks in stencils.c. */
#include "engine/kernel.h"

typedef struct {
    Sampling sampling;
    View displacement[3], value;
} LookArgs;

INLINE Vec3 look_displacement(const LookArgs *a, Point at) {
    const int c = grid_index(&a->sampling.grid, at);
    return vec3_of(AT(a->displacement[0], c), AT(a->displacement[1], c), AT(a->displacement[2], c));
}

KERNEL_SAMPLING(stencil_look, LookArgs, look_displacement, NO_TAG) {
    AT(a->value, grid_index(&a->sampling.grid, at)) = sample;
}

typedef struct {
    Grid grid;
    View from, to;
    int outer; /* the elements between layers */
    int is_weighted;
    View weight;
    Box patch;
} SweepCheckArgs;

INLINE Real stencil_spread_at(const SweepCheckArgs *a, int c) {
    return AT(a->from, c - a->outer) - 2 * AT(a->from, c + a->outer) + AT(a->from, c + 1);
}

KERNEL(stencil_spread, SweepCheckArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) = stencil_spread_at(a, c);
}

/* A point stands for two layers. */
KERNEL_SUM(stencil_spread_pairs, SweepCheckArgs) {
    const int first = grid_index(&a->grid, at) + (a->grid.is_2d ? at.j : at.k) * a->outer;
    Wide sum = 0;
    for (int c = first; c <= first + a->outer; c += a->outer) {
        AT(a->to, c) = stencil_spread_at(a, c);
        sum += (Wide)AT(a->to, c);
    }
    return sum;
}

KERNEL_SUM_BY(stencil_weigh, SweepCheckArgs, TAGS_WITHIN(grid.is_2d, 2, is_weighted, patch)) {
    const int c = grid_index(&a->grid, at);
    const Real term = AT(a->from, c) * (a->is_weighted ? AT(a->weight, c) : 1);
    AT(a->to, c) += term;
    return (Wide)term;
}

typedef struct {
    Grid grid;
    View from, to;
} SparseCheckArgs;

/* Of many lengths; some are empty or reversed, and some go past the box. */
INLINE RowSpan stencil_span(const SparseCheckArgs *a, int j, int k) {
    const int n = a->grid.n[0], first = (7 * j + 3 * k) % (n + 4) - 2;
    return row_span(first, first + (11 * j + 5 * k) % (n + 6) - 3);
}

KERNEL_SPARSE(stencil_add_in_spans, SparseCheckArgs, stencil_span, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) += AT(a->from, c);
}

KERNEL_SPARSE_REDUCE(stencil_sum_in_spans, SparseCheckArgs, stencil_span, Wide, (Wide)0, wide_add,
                     NO_TAG) {
    return (Wide)AT(a->from, grid_index(&a->grid, at));
}

KERNEL_DOT(stencil_dot, SparseCheckArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    return AT(a->from, c) * AT(a->to, c);
}
