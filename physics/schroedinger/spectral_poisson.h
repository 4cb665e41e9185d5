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
} Spectral;

Spectral spectral_create(Engine *e, Pool *pool, const int n[3]);

/* Replaces the values b by the q of mean zero with Σ (q(neighbour) − q) = b. It charges its
 * transforms to their timer, and then goes on with the projection's. */
void spectral_solve(Engine *e, const Spectral *s);

#endif
