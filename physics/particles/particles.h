/* Tracer particles: points that the flow carries. They stay on the engine. */
#ifndef WISP_PHYSICS_PARTICLES_PARTICLES_H
#define WISP_PHYSICS_PARTICLES_PARTICLES_H

#include "engine/display_output.h"
#include "physics/smoke/emitters.h"

typedef struct {
    int count;
    Grid slots;        /* the arrays hold this rank's share of them, wherever those are */
    Array position[3]; /* in cells; NaN where a particle is not in use */
    Array life;        /* the seconds that each has left */
    Array previous[3]; /* among obstacles, where each was before the step */
    Array sums;        /* of Fixed, for each cell, if the density is made of them */
    Body region;
    Vec3 anchor;    /* a point of a fixed region at which they can start, or NaN */
    int64_t serial; /* how many starting points have been drawn */
    double due;     /* the fraction of a particle that the rate has yet to release */
} Particles;

/* At t = 0. A fixed region in which no particle can start is a fault of the domain. */
Particles particles_create(const Domain *d, const Obstacles *o, Pool *pool, bool make_density);

/* In Reals. */
double particles_storage(const Scene *scene, const WispGrid *grid, bool make_density);

void particles_serialize(Particles *p, Serializer *s);

/* Moves and releases them from t to t + dt. u is the velocity at t + dt. If `before` gives that at
 * t, with its ghost cells, they move in the mean of the two. */
void particles_step(const Domain *d, const Obstacles *o, const Emitters *emitters, Particles *p,
                    VectorField *u, const Velocity *before, double t, double dt);

/* Sets `density` from their positions. It is 1 where they lie as densely as all of them would, if
 * they were spread over the box. */
void particles_deposit(const Domain *d, const Particles *p, CarriedScalar *density);

/* Copies the positions of this rank's share to the host, as [count][3] in metres, by way of
 * `staging`. */
void particles_read(const Domain *d, const Particles *p, Array staging, Real *to);

/* The same for display: floats, in cells. */
void particles_show(const Domain *d, const Particles *p, const DisplayOutput *to);

#endif
