/* All that a kernel which is compiled at run time can use. The build embeds it as one text, with
 * the engine's dialect and forms; see cmake/Language.cmake. */
#ifndef WISP_ENGINE_RUNTIME_LANGUAGE_H
#define WISP_ENGINE_RUNTIME_LANGUAGE_H

#include "engine/axis.h"
#include "engine/dual.h"
#include "engine/elementwise.h"
#include "engine/fixed.h"
#include "engine/norm.h"
#include "engine/random.h"

/* The grid of an array with no gaps and no ghost cells. */
INLINE Grid grid_dense(Point size) {
    Grid g = grid_line(size.i);
    g.n[1] = size.j;
    g.n[2] = size.k;
    g.row = size.i;
    g.plane = size.i * size.j;
    g.is_2d = size.k == 1;
    return g;
}

/* An element near `at`, of an array x that has a Grid x_grid. */
#define NEAR_AS(Type, x, di, dj, dk) \
    AT_AS(Type, x, grid_index(&x##_grid, at) + (di) + (dj)*x##_grid.row + (dk)*x##_grid.plane)
#define NEAR(x, di, dj, dk) NEAR_AS(Real, x, di, dj, dk)

/* The rest serves the reductions and the random numbers of array expressions. */

INLINE Wide wide_multiply(Wide x, Wide y) {
    return x * y;
}

INLINE WideComplex wide_complex_multiply(WideComplex x, WideComplex y) {
    return wide_complex(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
}

/* A value and where it is. An index of −1 stands for no value. */
typedef struct {
    Wide value;
    Int64 index;
} Candidate;

INLINE Candidate candidate_of(Wide value, Int64 index) {
    const Candidate candidate = {value, index};
    return candidate;
}

/* The greater, where NaN is the greatest; of equal ones, the first. */
INLINE Candidate candidate_best(Candidate x, Candidate y) {
    const int x_is_nan = x.value != x.value, y_is_nan = y.value != y.value;
    const int is_tie = (x.value == y.value) | (x_is_nan & y_is_nan);
    const int y_wins = is_tie ? (Uint64)y.index < (Uint64)x.index : (y.value > x.value) | y_is_nan;
    return candidate_of(y_wins ? y.value : x.value, y_wins ? y.index : x.index);
}

/* Standard normal, from the numbers n and n + 1. Box and Muller, Ann. Math. Stat. 29 (1958). */
INLINE Real random_normal(Uint64 seed, Uint64 n) {
    const Real turn = (Real)6.283185307179586;
    return real_sqrt(-2 * real_log(1 - random_uniform(seed, n))) *
           real_cos(turn * random_uniform(seed, n + 1));
}

#endif
