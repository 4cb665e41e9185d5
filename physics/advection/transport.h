/* Transport of the scalars: advection by fluxes, emission and decay, at any length of step. */
#ifndef WISP_PHYSICS_ADVECTION_TRANSPORT_H
#define WISP_PHYSICS_ADVECTION_TRANSPORT_H

#include "physics/smoke/emitters.h"
#include "physics/smoke/pressure.h"
#include "physics/smoke/volume_source.h"

typedef struct {
    const Domain *d;
    const Obstacles *o;
    const Emitters *emitters;
    Pressure *pressure; /* for its matrix and its V-cycle */
    ScalarList *scalars;
    const VectorField *u; /* for its boundary conditions */
    Velocity from, to;    /* with their ghost cells; the fluid moves at the mean of the two */
    bool is_reversed;     /* whether its first substep sweeps the axes backward */
    bool ends_step;       /* if so, it restores the cells' volumes where that is needed */
    double speed; /* about the greatest speed, from which it guesses how far the scalars get */
    const VolumeSource *source; /* that the velocity pushes out; it may be NULL */

    /* Unless NULL, this sets the velocity on the faces of any cells that are about to be swept. It
     * need not be free of divergence, since their volumes are then reset after each substep. */
    void (*prepare)(void *self, const Region *cells);
    void *self;
} Transport;

/* From t for dt seconds. Returns whether the next substep should be reversed. */
bool transport_scalars(const Transport *transport, double t, double dt);

#endif
