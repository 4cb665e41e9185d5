/* Discrete Fourier transforms in one to three dimensions, of any size.
 *
 * Values lie side by side, with n[0] running fastest; an axis that is not used has n = 1. The
 * forward sign is e^(−ikx). Nothing is normalised: there and back multiplies by n[0] n[1] n[2]. */
#ifndef WISP_ENGINE_FFT_H
#define WISP_ENGINE_FFT_H

#include "engine/vector.h"

typedef enum { FFT_COMPLEX, FFT_REAL } FftKind;

typedef struct {
    FftKind kind;
    int n[3];
    struct FftPlan *plan; /* the engine's own */
} Fft;

/* Plans without timing anything, so that a transform has the same bits at every run. */
Fft pool_fft(Engine *e, Pool *pool, FftKind kind, const int n[3]);

/* The Complex values along each axis of a spectrum. That of real data keeps n[0]/2 + 1 of n[0]. */
static inline int fft_waves(const Fft *fft, int axis) {
    return axis == 0 && fft->kind == FFT_REAL ? fft->n[0] / 2 + 1 : fft->n[axis];
}

/* A complex transform may be in place. A real one may not, its Reals must start on a whole Complex,
 * and its inverse destroys the spectrum. */
void fft_forward(Engine *e, const Fft *fft, Array spectrum, Array x);
void fft_inverse(Engine *e, const Fft *fft, Array x, Array spectrum);

#endif
