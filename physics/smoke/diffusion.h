/* Viscosity and diffusion, implicit and so stable at any value. With z = ν dt ∇², the change of a
 * field in a step is φ(z) times what an explicit step would make it: φ is near (eᶻ − 1)/z. */
#ifndef WISP_PHYSICS_SMOKE_DIFFUSION_H
#define WISP_PHYSICS_SMOKE_DIFFUSION_H

#include "physics/flow.h"
#include "solvers/linear/cg.h"

enum { DIFFUSION_FIELDS = CG_VECTORS + 1 };

typedef struct {
    Cg cg;
    View kept;
    int missed; /* a bit for each field whose solve has stopped short, by what it holds */
} Diffusion;

bool scene_diffuses(const Scene *scene);
Diffusion diffusion_create(const Flow *f, Pool *pool);

/* ν dt / h² */
double diffusion_number(const Flow *f, int holds, double dt);

/* change += z field. It leaves the field's ghosts filled for diffusing. */
void diffusion_add(const Flow *f, View change, View field, int holds, double dt);

/* change = φ(z) change, for a step of second order that damps the shortest waves entirely. */
void diffusion_smooth(const Flow *f, Diffusion *d, View change, int holds, double dt);

/* field += (1 − z)⁻¹ (change + z field): backward Euler, which makes no new extremes. */
void diffusion_step(const Flow *f, Diffusion *d, View field, View change, int holds, double dt);
void diffusion_step_scalars(const Flow *f, Diffusion *d, double dt); /* it uses a spare */

#endif
