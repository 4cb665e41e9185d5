/* Incompressible Schrödinger flow, in a periodic box. Chern, Knöppel, Pinkall, Schröder and
 * Weißmann, ACM Trans. Graph. 35 (2016).
 *
 * Each cell holds two complex numbers ψ = (ψ₁, ψ₂) with |ψ| = 1. The velocity on a face is ħ/h
 * times the angle between its two cells' ψ. */
#ifndef WISP_PHYSICS_SCHROEDINGER_SCHROEDINGER_H
#define WISP_PHYSICS_SCHROEDINGER_SCHROEDINGER_H

#include "physics/model.h"
#include "physics/schroedinger/spectral_poisson.h"

/* A velocity constraint: a nozzle or an obstacle, inside which ψ is a plane wave. */
typedef struct {
    double phase;   /* at its pivot */
    Scalar impulse; /* Σ (the change of u) in its last step */
} Constraint;

typedef struct {
    Flow flow;
    Array psi[2]; /* of Complex, with no ghosts */
    Fft fft;
    SpectralPoisson poisson;
    Constraint *constraints;  /* of the emitters, a stir, and the obstacles */
    Vec3 stirred_at;          /* the last stir's pivot */
    Scalar divergence_before; /* Σ (h div u)², in radians */
    double last_dt;
} Schroedinger;

extern const Model schroedinger_model;

#endif
