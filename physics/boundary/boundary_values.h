/* The values that a scene gives one field on one side of the box, as they change with time.
 * What an inflow brings is averaged over each face, so that a vent has its true size. On a side
 * with patches, each line mixes the conditions of the parts by their shares of its face. */
#ifndef WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H
#define WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H

#include "physics/boundary/ghost_side.h"
#include "physics/domain.h"

/* One number for the whole side, or if `per_line` is not empty, the `values` of a GhostSide. */
typedef struct {
    Real uniform;
    Array per_line;
    double low, high;
} SideValues;

typedef struct {
    Quantity given;
    int rule;
} PartCondition;

typedef struct {
    int side, location;
    double ambient;       /* what the field's values count from */
    bool is_carried;      /* whether the parts count by the flow that they bring in */
    PartCondition *parts; /* for each part of the side */
    SideValues now;
    SideValues change; /* over a step */
    bool changes;      /* whether any value depends on t */
    Real *staging;     /* on the host */
} BoundaryValues;

/* Gives `v` room for its parts, which the caller sets before it starts them. */
BoundaryValues boundary_values_create(const Domain *d, Pool *pool, int side, int location);

/* Evaluates them at t = 0. */
void boundary_values_start(const Domain *d, Pool *pool, BoundaryValues *v);

/* Sets `now` to the values at time t. */
void boundary_values_set_time(const Domain *d, BoundaryValues *v, double t);

/* Sets `change` to the values at t + dt less those at t. */
void boundary_values_set_change(const Domain *d, BoundaryValues *v, double t, double dt);

/* The greatest magnitude that they have now or, as an estimate, at time t. */
double boundary_values_greatest(const Domain *d, const BoundaryValues *v, double t);

/* For a kernel. `given` is v->now or v->change, or NULL for zeros. The rule is that of a side with
 * no patches. */
GhostSide boundary_values_side(const Domain *d, const BoundaryValues *v, const SideValues *given,
                               int rule);

#endif
