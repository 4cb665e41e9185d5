/* The CPU engine, but it counts and times its BLAS products, and reports them as it closes. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/extension.h"

REPLACES(engine_create);
REPLACES(engine_destroy);
REPLACES(blas_gemv);
REPLACES(blas_gemm);

enum { GEMV, GEMM, ROUTINES };

typedef struct {
    long calls[ROUTINES];
    double seconds[ROUTINES];
} Tally;

static void count(Engine *e, int routine, double started) {
    Tally *tally = *engine_extension(e);
    tally->calls[routine]++;
    tally->seconds[routine] += clock_seconds() - started;
}

void REPLACEMENT(blas_gemv)(Engine *e, Array y, Complex alpha, Matrix A, MatrixOp op, Array x,
                            Complex beta) {
    const double started = clock_seconds();
    INHERITED(blas_gemv)(e, y, alpha, A, op, x, beta);
    count(e, GEMV, started);
}

void REPLACEMENT(blas_gemm)(Engine *e, Matrix C, Complex alpha, Matrix A, MatrixOp op_a, Matrix B,
                            MatrixOp op_b, Complex beta) {
    const double started = clock_seconds();
    INHERITED(blas_gemm)(e, C, alpha, A, op_a, B, op_b, beta);
    count(e, GEMM, started);
}

Engine *REPLACEMENT(engine_create)(int device, int threads, WispError *error) {
    Tally *tally = error_calloc(error, 1, sizeof *tally);
    Engine *e = tally ? INHERITED(engine_create)(device, threads, error) : NULL;
    if (e)
        *engine_extension(e) = tally;
    else
        free(tally);
    return e;
}

void REPLACEMENT(engine_destroy)(Engine *e) {
    Tally *tally = e ? *engine_extension(e) : NULL;
    for (int routine = 0; tally && routine < ROUTINES; routine++)
        if (tally->calls[routine] > 0)
            fprintf(stderr, "%s: %ld calls, %.3g s\n", routine == GEMV ? "gemv" : "gemm",
                    tally->calls[routine], tally->seconds[routine]);
    free(tally);
    INHERITED(engine_destroy)(e);
}
