/* The flow through sides that have patches.
 *
 * A side that is open anywhere is open to the pressure equation. Each of its faces has the mean
 * velocity over all its parts, and a mobility that is its open share. */
#ifndef WISP_PHYSICS_BOUNDARY_OPENINGS_H
#define WISP_PHYSICS_BOUNDARY_OPENINGS_H

#include "physics/advection/region.h"
#include "physics/field.h"
#include "physics/obstacles/obstacles.h"

/* Multiplies the pressure matrix's weights by those shares. Returns the cells that this affects. */
Box openings_set_mobility(const Domain *d, const VectorField *u, const View weights[3]);

/* Gives the parts that are not open their own velocity, after a step of dt without them. */
void openings_impose(const Domain *d, VectorField *u, double dt);

/* What crosses the faces of one axis. */
typedef struct {
    const Boundary *normal; /* that of the velocity along the axis */
    View flux, earlier;     /* their mean times `gain` crosses a face */
    Real gain;
    bool is_velocity; /* whether that has yet to be multiplied by the aperture */
    double courant;   /* what crosses at a velocity of 1 */
    Region cells;     /* beyond which nothing does */
    View values;      /* that it carries, if any */
} Crossing;

/* Sums what enters through one part of a side. */
void openings_measure(const Domain *d, const Obstacles *o, const Crossing *crossing, int side,
                      int part, Scalar result);

#endif
