#include "engine/axis.h"
#include "engine/dual.h"

typedef struct {
    MatrixView z;
    Broadcast a, x, y;
} BenchArgs;

KERNEL(bench_axpy, BenchArgs) {
    MATRIX_AT(a->z, at) =
        broadcast_real(a->a, at) * broadcast_real(a->x, at) + broadcast_real(a->y, at);
}

KERNEL(bench_wave, BenchArgs) {
    MATRIX_AT(a->z, at) =
        broadcast_real(a->a, at) * broadcast_real(a->x, at) + real_sin(broadcast_real(a->y, at));
}

KERNEL_SUM_ALONG(bench_sum, MatrixView) {
    return (Wide)MATRIX_AT(*a, at);
}

/* The derivative of x eˣ / (1 + x²). */
KERNEL(bench_slope, BenchArgs) {
    const Dual x = dual_of(broadcast_real(a->x, at), 1);
    MATRIX_AT(a->z, at) =
        dual_divide(dual_times(x, dual_exp(x)), dual_add(dual_of(1, 0), dual_times(x, x))).slope;
}
