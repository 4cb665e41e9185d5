/* The boundary conditions at the obstacles' surfaces. Without obstacles, these calls do nothing. */
#ifndef WISP_PHYSICS_OBSTACLES_WALL_CONDITIONS_H
#define WISP_PHYSICS_OBSTACLES_WALL_CONDITIONS_H

#include "physics/field.h"
#include "physics/obstacles/obstacles.h"

void wall_stencils_allocate(const Domain *d, Pool *pool, Obstacles *o);
double wall_stencils_storage_in_fields(const Scene *scene);

/* Sets o->stencils within `changed`, given the distance from each face to the nearest obstacle. */
void wall_stencils_update(const Domain *d, const Obstacles *o, Velocity face_distance, Box changed);

/* A velocity component takes the obstacle's velocity on closed faces, and with viscosity on every
 * face whose middle is inside. */
void wall_conditions_apply(const Domain *d, const Obstacles *o, Field *field);
void wall_conditions_apply_velocity(const Domain *d, const Obstacles *o, VectorField *u);

#endif
