/* Viscosity and diffusion, stable at any step. Only a small α is taken explicitly.
 *
 * Below, α = ν dt/h² is the diffusion number, and z = α h² ∇² is the change in an explicit step.
 * Each call returns whether its solves converged. */
#ifndef WISP_PHYSICS_SMOKE_DIFFUSION_H
#define WISP_PHYSICS_SMOKE_DIFFUSION_H

#include "physics/smoke/diffusion_weights.h"
#include "solvers/linear/cg.h"

typedef struct {
    Cg cg;
    View rhs; /* of the last solve */
    DiffusionWeights weights;
    double
        *terms; /* of one step, if budgets are kept: those of given fluxes, and then the others */
} Diffusion;

/* Allocates what the scene needs and it lacks. It starts as zeros. */
void diffusion_adopt_scene(const Domain *d, Pool *pool, Diffusion *diffusion);
double diffusion_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* α, for a viscosity or a diffusivity in m²/s. */
double diffusion_number(const Domain *d, double diffusivity, double dt);

/* For a component of the velocity: change = φ(z) (change + z field), where φ(z) approximates
 * (eᶻ − 1)/z. Adding that to the field is a step of second order that damps the shortest waves
 * entirely. */
bool viscous_change(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                    View change, double alpha);

/* The same to first order, which takes half the work. */
bool viscous_estimate(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                      View change, double alpha);

/* Diffuses each scalar from t for dt seconds. It keeps their totals and their bounds, and sets
 * `has_missed` where a solve stops short. */
void diffuse_scalars(const Medium *medium, Diffusion *diffusion, double t, double dt);

#endif
