/* Discrete Fourier transforms in one to three dimensions, of any size.
 *
 * Values are contiguous, with n[0] varying fastest; an unused axis has n = 1. The forward kernel is
 * e^(−ikx). Nothing is normalised: a round trip multiplies by n[0] n[1] n[2]. */
#ifndef WISP_ENGINE_FFT_H
#define WISP_ENGINE_FFT_H

#include "engine/vector.h"

typedef enum { FFT_COMPLEX, FFT_REAL } FftKind;

typedef struct {
    FftKind kind;
    int n[3];
    struct FftPlan *plan; /* the engine's own */
    int batch;            /* transforms, whose values lie one after another */
} Fft;

/* Plans without timing anything, so that a transform has the same bits at every run. */
Fft pool_fft(Engine *e, Pool *pool, FftKind kind, const int n[3]);
Fft pool_fft_batch(Engine *e, Pool *pool, FftKind kind, const int n[3], int batch);

/* The number of lines along axis 0, in the whole batch. */
static inline int64_t fft_lines(const Fft *fft) {
    return (int64_t)fft->n[1] * fft->n[2] * fft->batch;
}

/* The number of Complex values along an axis of the spectrum. For real data, axis 0 has only n[0]/2
 * + 1. */
static inline int fft_waves(const Fft *fft, int axis) {
    return axis == 0 && fft->kind == FFT_REAL ? fft->n[0] / 2 + 1 : fft->n[axis];
}

/* A complex transform may be in place. A real one may not; its real array must be aligned to
 * sizeof(Complex), and its inverse overwrites the spectrum. */
void fft_forward(Engine *e, const Fft *fft, Array spectrum, Array x);
void fft_inverse(Engine *e, const Fft *fft, Array x, Array spectrum);

#endif
