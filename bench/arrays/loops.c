#include "bench/arrays/loops.h"

/* The same three instruction sets as the engine, of which both take the widest. */
#if defined __x86_64__ && !defined __clang__
#define WIDEST __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WIDEST
#endif

WIDEST void loop_axpy(Operands o) {
#pragma omp parallel for firstprivate(o)
    for (int64_t j = 0; j < o.cols; j++) {
        const Real a = o.a[j];
#pragma omp simd
        for (int64_t i = 0; i < o.rows; i++)
            o.z[i + j * o.rows] = a * o.x[i + j * o.rows] + o.y[i];
    }
}

WIDEST void loop_wave(Operands o) {
#pragma omp parallel for firstprivate(o)
    for (int64_t j = 0; j < o.cols; j++) {
        const Real a = o.a[j];
#pragma omp simd
        for (int64_t i = 0; i < o.rows; i++)
            o.z[i + j * o.rows] = a * o.x[i + j * o.rows] + real_sin(o.y[i]);
    }
}

WIDEST void loop_column_sums(Operands o) {
#pragma omp parallel for firstprivate(o)
    for (int64_t j = 0; j < o.cols; j++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum) if (o.rows >= 32)
        for (int64_t i = 0; i < o.rows; i++)
            sum += (double)o.x[i + j * o.rows];
        o.sums[j] = sum;
    }
}

/* Many rows are shared among the threads; with few, each thread sums some of the columns. */
WIDEST void loop_row_sums(Operands o) {
    enum { BLOCK = 4096 };
    double *sums = o.sums;
    if (o.rows <= BLOCK) {
        memset(sums, 0, (size_t)o.rows * sizeof *sums);
#pragma omp parallel for firstprivate(o) reduction(+ : sums[:o.rows])
        for (int64_t j = 0; j < o.cols; j++)
            for (int64_t i = 0; i < o.rows; i++)
                sums[i] += (double)o.x[i + j * o.rows];
        return;
    }
#pragma omp parallel for firstprivate(o)
    for (int64_t first = 0; first < o.rows; first += BLOCK) {
        const int64_t end = first + BLOCK < o.rows ? first + BLOCK : o.rows;
        memset(sums + first, 0, (size_t)(end - first) * sizeof *sums);
        for (int64_t j = 0; j < o.cols; j++)
            for (int64_t i = first; i < end; i++)
                sums[i] += (double)o.x[i + j * o.rows];
    }
}

WIDEST void loop_slope(Operands o) {
#pragma omp parallel for simd firstprivate(o)
    for (int64_t n = 0; n < o.rows * o.cols; n++) {
        const Real x = o.x[n], exp_x = real_exp(x), below = 1 + x * x;
        const Real f = x * exp_x / below;
        o.z[n] = ((1 + x) * exp_x - 2 * x * f) / below;
    }
}
