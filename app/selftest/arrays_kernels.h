/* The kernels of the array library's checks. */
#include "app/selftest/argmin.h"
#include "engine/axis.h"
#include "engine/dual.h"
#include "engine/fixed.h"

typedef struct {
    MatrixView z;
    Broadcast a, x, y;
} OwnWaveArgs;

KERNEL(own_wave, OwnWaveArgs) {
    MATRIX_AT(a->z, at) =
        broadcast_real(a->a, at) * broadcast_real(a->x, at) + real_exp(broadcast_real(a->y, at));
}

typedef struct {
    MatrixView x;
    int negate;
} OwnTermArgs;

KERNEL_SUM_ALONG(own_sum, OwnTermArgs) {
    return (Wide)MATRIX_AT(a->x, at);
}

KERNEL_REDUCE_ALONG(own_lowest, OwnTermArgs, Lowest, lowest_of(REAL_MAX, 0, 0), lowest_join,
                    TAG(negate, 2)) {
    const Real x = MATRIX_AT(a->x, at);
    return lowest_of(a->negate ? -x : x, at.i + at.j, 1);
}

typedef struct {
    Slices x;
    View totals;
} OwnSliceArgs;

KERNEL(own_running_sum, OwnSliceArgs) {
    Wide sum = 0;
    for (int n = 0; n < a->x.length; n++) {
        sum += (Wide)SLICE_AT(a->x, at, n);
        SLICE_AT(a->x, at, n) = (Real)sum;
    }
    AT(a->totals, slice_number(at)) = (Real)sum;
}

/* Ten bytes: no power of two, and no whole number of words. */
typedef struct {
    short count;
    char letters[8];
} Token;

BROADCAST_READER(broadcast_token, Token)

typedef struct {
    MatrixView to, products;
    Broadcast tokens, numbers;
} OwnTokenArgs;

KERNEL(own_tokens, OwnTokenArgs) {
    Token token = broadcast_token(a->tokens, at);
    const int number = broadcast_int(a->numbers, at);
    MATRIX_AS(Int64, a->products, at) = (Int64)number * token.count;
    token.letters[7] = (char)(number % 100);
    MATRIX_AS(Token, a->to, at) = token;
}

enum { OWN_FUNCTIONS = 14 };

typedef struct {
    View x, duals;
    int count;
} OwnDualArgs;

INLINE void own_dual_set(const OwnDualArgs *a, Point at, int function, Dual f) {
    AT_AS(Dual, a->duals, at.i + (Int64)function * a->count) = f;
}

/* With x = 2t, so that the chain rule shows. */
KERNEL(own_functions, OwnDualArgs) {
    const Dual x = dual_of(AT(a->x, at.i), 2), one = dual_of(1, 0);
    own_dual_set(a, at, 0, dual_times(x, dual_add(x, one)));
    own_dual_set(a, at, 1, dual_divide(x, dual_add(one, x)));
    own_dual_set(a, at, 2, dual_abs(dual_subtract(one, dual_scale(2, x))));
    own_dual_set(a, at, 3, dual_sqrt(x));
    own_dual_set(a, at, 4, dual_pow(x, (Real)2.5));
    own_dual_set(a, at, 5, dual_exp(x));
    own_dual_set(a, at, 6, dual_log(x));
    own_dual_set(a, at, 7, dual_sin(x));
    own_dual_set(a, at, 8, dual_cos(x));
    own_dual_set(a, at, 9, dual_tanh(x));
    own_dual_set(a, at, 10, dual_of(real_tan(x.value), 0));
    own_dual_set(a, at, 11, dual_of(real_atan2(x.value, -2), 0));
    own_dual_set(a, at, 12, dual_sqrt(dual_of(0, 0)));
    own_dual_set(a, at, 13, dual_pow(dual_of(0, 1), 0));
}

typedef struct {
    View terms, regions, sums;
    Wide scale;
} OwnScatterArgs;

KERNEL(own_scatter, OwnScatterArgs) {
    fixed_add(a->sums, AT_AS(int, a->regions, at.i), (Wide)AT(a->terms, at.i), a->scale);
}
