/* Large-eddy simulation: the stress of the eddies that are smaller than a cell, and the friction of
 * boundary layers that are thinner than one. Both act as an explicit force. */
#ifndef WISP_PHYSICS_TURBULENCE_SUBGRID_H
#define WISP_PHYSICS_TURBULENCE_SUBGRID_H

#include "physics/field.h"
#include "physics/obstacles/obstacles.h"
#include "physics/turbulence/wall_friction.h"

#define TURBULENT_SCHMIDT_NUMBER 0.7 /* ν_t over a scalar's eddy diffusivity */

typedef struct {
    Field eddy; /* ν_t, m²/s */
    Velocity acceleration;
    BoundaryValues walls[6][LOCATIONS]; /* as side_contact takes them, of each side with a wall */
} Subgrid;

Subgrid subgrid_create(const Domain *d, Pool *pool);
double subgrid_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Sets the walls' roughness from the scene. */
void subgrid_adopt_scene(const Domain *d, Pool *conditions, Subgrid *s);

/* Sets ν_t from the velocity, and returns the longest step in which that is stable. */
double subgrid_update(const Domain *d, const Obstacles *o, Subgrid *s, VectorField *u);

/* Sets the acceleration, for a step of dt. */
void subgrid_accelerate(const Domain *d, const Obstacles *o, Subgrid *s, VectorField *u, double dt);

/* For other kernels. `surfaces` is from obstacles_surfaces. */
WallLaw wall_law_of(const Domain *d, const Obstacles *o, VectorField *u, View surfaces);
GhostSide subgrid_wall(const Domain *d, const Subgrid *s, int side, int location);

#endif
