/* From the scene's obstacles to the flow's Solids. */
#ifndef WISP_PHYSICS_OBSTACLES_OBSTACLES_H
#define WISP_PHYSICS_OBSTACLES_OBSTACLES_H

#include "physics/obstacles/body.h"

typedef struct {
    int count;
    Body *bodies;
    GridShape *now;
    bool move;
    ShapeMotion *motions; /* over the last step, or the next once it is foreseen */
    Array motions_on_engine;
} Obstacles;

/* Allocates the flow's solids, if the scene has any, and places them at t = 0. */
Obstacles obstacles_create(Flow *f, Pool *pool);
int obstacles_fields(const Scene *scene); /* how many that takes, beside any samples */

/* Sets their motions, from where they are to where they will be at t. */
void obstacles_foresee(const Flow *f, const Obstacles *o, double t);

/* Puts them where they are at t. It uses the spares. */
void obstacles_place(Flow *f, const Obstacles *o, double t);

/* The most cells that any part of them goes in their motions. */
double obstacles_travel(const Obstacles *o);

Walls obstacles_walls(const Flow *f);

/* No less than the speed of any of them at t, m/s. */
double obstacles_speed(const Flow *f, const Obstacles *o, double t);

#endif
