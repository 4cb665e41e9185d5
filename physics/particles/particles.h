/* Tracers: points that the flow carries. They stay on the engine. */
#ifndef WISP_PHYSICS_PARTICLES_PARTICLES_H
#define WISP_PHYSICS_PARTICLES_PARTICLES_H

#include "physics/world.h"

typedef struct {
    int count;
    Array position[3]; /* in cells; NaN where a particle is not in use */
    Array life;        /* the seconds that each has left */
    Array previous[3]; /* among obstacles, where each was before the step */
    Array sums;        /* of Fixed, for each cell, if the density is made of them */
    Body region;
    Vec3 anchor;    /* a place in a still region at which they can start, or NaN */
    int64_t serial; /* counts the random places that were drawn */
    double due;     /* the part of a particle that the rate has yet to release */
} Particles;

/* At t = 0. A still region in which no particle can start is a fault of the flow. */
Particles particles_create(World *w, bool make_density);
double particles_storage(const Scene *scene, const WispGrid *grid,
                         bool make_density); /* in Reals */

void particles_visit(const World *w, Particles *p, Visit *v);

/* From t by dt seconds, in the flow as it is at the end of that. */
void particles_step(World *w, Particles *p, double t, double dt);

/* Sets the flow's density, which is 1 where they lie as all of them would, spread over the box. */
void particles_deposit(const World *w, const Particles *p);

/* As [count][3], in metres. */
void particles_read(const World *w, const Particles *p, Real *to);

/* The same as floats, in cells. */
void particles_show(const World *w, const Particles *p, const Outlet *to);

#endif
