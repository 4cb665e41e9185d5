/* The kernels of the checks in forms.c. */
#include "app/selftest/argmin.h"
#include "engine/grid.h"
#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View x, y;
    Scalar scalar;
    int power, negate;
} FormArgs;

/* Adding shows a point that runs twice, or not at all. */
KERNEL(form_visit, FormArgs) {
    AT(a->y, grid_index(&a->grid, at)) += (Real)(1 + at.i % 7 + 8 * (at.j % 5) + 64 * (at.k % 3));
}

KERNEL_BY(form_tagged, FormArgs, TAGS(power, 4, negate, 2)) {
    Real y = a->negate ? -1 : 1;
    for (int n = 0; n < a->power; n++)
        y *= AT(a->x, at.i);
    AT(a->y, at.i) = y;
}

KERNEL(form_difference, FormArgs) {
    const RealPair pair = view_pair(a->x, 3 * at.i);
    AT(a->y, at.i) = pair.second - 2 * pair.first;
}

KERNEL(form_divide, FormArgs) {
    AT(a->y, at.i) = AT(a->x, at.i) / (Real)SCALAR(a->scalar);
}

KERNEL_SUM(form_sum, FormArgs) {
    return (Wide)AT(a->x, grid_index(&a->grid, at));
}

KERNEL_MAX(form_max, FormArgs) {
    return (Wide)AT(a->x, grid_index(&a->grid, at));
}

KERNEL_REDUCE(form_lowest, FormArgs, Lowest, lowest_of(REAL_MAX, 0, 0), lowest_join, NO_TAG) {
    return lowest_of(AT(a->x, at.i), at.i, 1);
}

/* Row k + 1 of y is row k, backwards, plus one. */
KERNEL_STAGED(form_reverse, FormArgs) {
    const int n = a->grid.n[0];
    AT(a->y, (at.k + 1) * n + at.i) = AT(a->y, at.k * n + n - 1 - at.i) + 1;
}

KERNEL(form_accumulate, FormArgs) {
    AT(a->y, at.i) = 2 * AT(a->y, at.i) + (Real)a->power;
}

KERNEL(form_ratio, FormArgs) {
    AT(a->y, at.i) = wide_ratio(AT_AS(Wide, a->x, 2 * at.i), AT_AS(Wide, a->x, 2 * at.i + 1));
}
