/* The values that a scene gives one field on one side of the box, as they change with time.
 * What an inflow brings is averaged over each face, so that a vent has its true size. */
#ifndef WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H
#define WISP_PHYSICS_BOUNDARY_BOUNDARY_VALUES_H

#include "physics/domain.h"

/* One number for the whole side, or if `per_line` is not empty, one for each of grid_lines. */
typedef struct {
    Real uniform;
    Array per_line;
    double low, high;
} SideValues;

typedef struct {
    Quantity given;
    int location, axis, end;
    SideValues now;
    SideValues change; /* over a step */
    Real *staging;     /* on the host */
} BoundaryValues;

/* Evaluated at t = 0. `end` is 0 for the lower side of the axis, and 1 for the upper. */
BoundaryValues boundary_values_create(const Domain *d, Pool *pool, Quantity given, int location,
                                      int axis, int end);

/* Sets `now` to the values at time t. */
void boundary_values_set_time(const Domain *d, BoundaryValues *v, double t);

/* Sets `change` to the values at t + dt less those at t. */
void boundary_values_set_change(const Domain *d, BoundaryValues *v, double t, double dt);

/* The greatest magnitude that they have now or, as an estimate, at time t. */
double boundary_values_greatest(const Domain *d, const BoundaryValues *v, double t);

#endif
