/* From the scene's obstacles to the flow's Solids. */
#ifndef WISP_PHYSICS_OBSTACLES_H
#define WISP_PHYSICS_OBSTACLES_H

#include "physics/body.h"

typedef struct {
    int count;
    Body *bodies;
    GridShape *now;
    bool move;
} Obstacles;

/* Allocates the flow's solids, if the scene has any, and places them at t = 0. */
Obstacles obstacles_create(Flow *f, Pool *pool);
int obstacles_fields(const Scene *scene); /* how many that takes, beside any samples */

/* Notes in f->origin which cells the obstacles sweep over on their way to where they are at t. */
void obstacles_foresee(Flow *f, const Obstacles *o, double t);

/* Puts them there. It uses the spares. */
void obstacles_place(Flow *f, const Obstacles *o, double t);

/* No less than the speed of any of them at t, m/s. */
double obstacles_speed(const Flow *f, const Obstacles *o, double t);

#endif
