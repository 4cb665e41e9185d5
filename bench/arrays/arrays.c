/* Times the array library on the CPU against hand-written loops over the same memory, in turns. */
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "bench/arrays/arrays_kernels.h"
#include "bench/arrays/loops.h"
#include "engine/map.h"

enum { RUNS = 40 };

/* Of 2²² elements each, but the first, which fits the cache. */
static const int shapes[][2] = {{512, 512}, {2048, 2048}, {1 << 20, 4}, {4, 1 << 20}};

typedef enum { AXPY, WAVE, COLUMN_SUMS, ROW_SUMS, SLOPE, CASES } Case;

static const struct {
    const char *name;
    void (*loop)(Operands o);
} cases[CASES] = {{"a*x + y", loop_axpy},
                  {"a*x + sin(y)", loop_wave},
                  {"column sums", loop_column_sums},
                  {"row sums", loop_row_sums},
                  {"derivative", loop_slope}};

typedef struct {
    Matrix a, x, y, z;
    Array sums;
} Arrays;

static void run_library(Engine *e, Case which, const Arrays *m) {
    const Box box = matrix_box(e, m->z);
    const BenchArgs args = {matrix_view(e, m->z, m->z), matrix_broadcast(e, m->a, m->z),
                            matrix_broadcast(e, m->x, m->z), matrix_broadcast(e, m->y, m->z)};
    const MatrixView x = matrix_view(e, m->x, m->z);
    const int axis = which == ROW_SUMS;
    if (which == AXPY)
        LAUNCH(e, bench_axpy, box, &args);
    else if (which == WAVE)
        LAUNCH(e, bench_wave, box, &args);
    else if (which == SLOPE)
        LAUNCH(e, bench_slope, box, &args);
    else
        REDUCE_ALONG(e, array_part(e, m->sums, 0, box.high[1 - axis]), bench_sum, box, axis, &x);
}

/* Adds up whatever a case wrote, and clears it. */
static double take_checksum(Engine *e, const Arrays *m, Operands o) {
    double sum = 0;
    for (int64_t n = 0; n < m->z.values.count; n++)
        sum += (double)o.z[n] * (double)(1 + n % 7);
    for (int64_t n = 0; n < m->sums.count; n++)
        sum += o.sums[n] * (double)(1 + n % 7);
    array_clear(e, m->z.values);
    array_clear(e, m->sums);
    return sum;
}

static void compare(Engine *e, Case which, const Arrays *m) {
    const Operands o = {m->z.rows,
                        m->z.cols,
                        &AT(m->a.values.view, 0),
                        &AT(m->x.values.view, 0),
                        &AT(m->y.values.view, 0),
                        &AT(m->z.values.view, 0),
                        &AT_AS(double, m->sums.view, 0)};
    double library = HUGE_VAL, loop = HUGE_VAL;
    for (int run = 0; run < RUNS; run++) {
        const double start = clock_seconds();
        run_library(e, which, m);
        const double between = clock_seconds();
        cases[which].loop(o);
        loop = fmin(loop, clock_seconds() - between);
        library = fmin(library, between - start);
    }
    take_checksum(e, m, o);
    cases[which].loop(o);
    const double want = take_checksum(e, m, o);
    run_library(e, which, m);
    if (ENGINE_REQUIRE(e, fabs(take_checksum(e, m, o) / want - 1) < 1e-5,
                       "%s differs from its loop", cases[which].name))
        printf("%-14s %8lld %8lld %11.3f %9.3f %6.2f\n", cases[which].name, (long long)o.rows,
               (long long)o.cols, 1e3 * library, 1e3 * loop, library / loop);
}

static Matrix random_matrix(Engine *e, Pool *pool, int rows, int cols) {
    const Matrix A = pool_matrix(e, pool, rows, cols, sizeof(Real));
    array_random(e, A.values, (uint64_t)rows + 2 * (uint64_t)cols);
    return A;
}

int main(void) {
    WispError error = {0};
    Engine *e = engine_create(0, 0, &error);
    if (e)
        printf("%-14s %8s %8s %11s %9s %6s\n", "case", "rows", "cols", "library ms", "loop ms",
               "ratio");
    for (int s = 0; e && s < COUNT_OF(shapes); s++) {
        const int rows = shapes[s][0], cols = shapes[s][1];
        Pool pool = {0};
        const Arrays m = {random_matrix(e, &pool, 1, cols), random_matrix(e, &pool, rows, cols),
                          random_matrix(e, &pool, rows, 1), random_matrix(e, &pool, rows, cols),
                          pool_matrix(e, &pool, int_max(rows, cols), 1, sizeof(Wide)).values};
        for (Case which = 0; which < CASES && engine_ok(e); which++)
            compare(e, which, &m);
        error_pass(&error, engine_error(e));
        pool_free(e, &pool);
    }
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    engine_destroy(e);
    return (int)error.status;
}
