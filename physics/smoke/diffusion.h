/* Viscosity and diffusion, solved implicitly and so stable at any step.
 *
 * Below, α = ν dt/h² is the diffusion number, and z = α h² ∇² is the change in an explicit step.
 * Each call returns whether its solves converged. */
#ifndef WISP_PHYSICS_SMOKE_DIFFUSION_H
#define WISP_PHYSICS_SMOKE_DIFFUSION_H

#include "physics/obstacles/obstacles.h"
#include "physics/scalars.h"
#include "solvers/linear/cg.h"

enum { DIFFUSION_FIELDS = CG_VECTORS + 1 };

typedef struct {
    Cg cg;
    View rhs; /* of the last solve */
} Diffusion;

bool scene_diffuses(const Scene *scene);
Diffusion diffusion_create(const Domain *d, Pool *pool);

/* α, for a viscosity or a diffusivity in m²/s. */
double diffusion_number(const Domain *d, double diffusivity, double dt);

/* Backward Euler, which makes no new extremes: field += (1 − z)⁻¹ (change + z field). It overwrites
 * `change`. */
bool diffusion_backward_euler(const Domain *d, const Obstacles *o, Diffusion *diffusion,
                              Field *field, View change, double alpha);

/* change = φ(z) (change + z field), where φ(z) approximates (eᶻ − 1)/z. Adding that to the field is
 * a step of second order that damps the shortest waves entirely. */
bool diffusion_rosenbrock(const Domain *d, const Obstacles *o, Diffusion *diffusion, Field *field,
                          View change, double alpha);

/* Backward Euler for each scalar that diffuses. Each counts its own misses. */
void diffuse_scalars(const Domain *d, const Obstacles *o, Diffusion *diffusion, ScalarList *scalars,
                     double dt);

#endif
