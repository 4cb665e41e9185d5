/* The Poisson equation in a periodic box, by real Fourier transforms. */
#ifndef WISP_PHYSICS_SCHROEDINGER_SPECTRAL_POISSON_H
#define WISP_PHYSICS_SCHROEDINGER_SPECTRAL_POISSON_H

#include "engine/fft.h"
#include "engine/grid.h"

typedef struct {
    Array values; /* a Real for each cell, with no ghosts */
    Array spectrum;
    Array eigenvalues[3]; /* of the second difference along each axis */
    Fft fft;
} SpectralPoisson;

SpectralPoisson spectral_poisson_create(Engine *e, Pool *pool, const int n[3]);

/* Replaces the values b by the q of mean zero with Σ (q(neighbour) − q) = b. Its transforms are
 * timed as the FFT phase, and the rest as the projection. */
void spectral_poisson_solve(Engine *e, const SpectralPoisson *s);

#endif
