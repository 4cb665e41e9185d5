/* The boundary conditions of a field at the sides of the box, which its ghost cells impose. */
#ifndef WISP_PHYSICS_BOUNDARY_BOUNDARY_CONDITIONS_H
#define WISP_PHYSICS_BOUNDARY_BOUNDARY_CONDITIONS_H

#include "physics/boundary/boundary_values.h"

/* What the ghost cells hold. Each term of the equations sees the same sides in its own way. */
typedef enum {
    GHOSTS_STALE,
    GHOSTS_FOR_ADVECTION,  /* what flows in; a heated wall is insulated, as no fluid crosses it */
    GHOSTS_FOR_DIFFUSION,  /* Dirichlet values, which lie on the side, halfway to the ghost */
    GHOSTS_HOMOGENEOUS,    /* the same with values of zero, for a correction to the field */
    GHOSTS_OF_CHANGE,      /* the same with the change of the values over a step */
    GHOSTS_FOR_DIVERGENCE, /* of a velocity component, only the flow through its two sides */
    GHOSTS_PERIODIC_ONLY   /* only the periodic images; the other ghosts keep their values */
} GhostMode;

typedef struct {
    int advection_rule, diffusion_rule; /* GHOST_ZERO_GRADIENT and the like */
    BoundaryValues values;
    /* With patches, `values` are those for advection, and the first two are set. */
    BoundaryValues *diffused;
    BoundaryValues *alone;  /* for each part, of a scalar or a normal velocity: as if no other part
                               gave anything */
    BoundaryValues *fluxes; /* likewise, of the temperature on any side that has a heat flux */
} SideCondition;

typedef struct {
    SideCondition sides[3][2];
    int ghost_layers; /* how many its advection reads: 1 or 2 */
    bool changes;     /* whether any value depends on t */

    /* These decide where fluid enters an open side: for a velocity, its own three components, and
     * for a scalar, the fluxes of its last transport. */
    const struct Field *velocity;
    Velocity flux;

    /* The speed that the fluid outside the box has gained along this component, m/s; or NULL. */
    const double *ambient_gain;
} Boundary;

/* The conditions that the scene gives, at t = 0. `impulse` is ∫ force dt along each axis. It and
 * the velocity must outlive the result. */
Boundary boundary_of_velocity(const Domain *d, Pool *pool, int component,
                              const struct Field *velocity, const double impulse[3]);
Boundary boundary_of_scalar(const Domain *d, Pool *pool, int index, Velocity flux);

/* The condition for diffusion of the whole side, or of one part alone. Of a normal velocity, the
 * weight is the share that is open, and the value is the mean over the rest. */
GhostSide boundary_side(const Domain *d, const Boundary *b, int side);
GhostSide boundary_part(const Domain *d, const Boundary *b, int side, int part);

/* Whether a scalar diffuses through that part. */
bool boundary_part_is_fixed(const Domain *d, const Boundary *b, int side, int part);

/* Ghost cells that are filled afterwards take the values at time t. */
void boundary_set_time(const Domain *d, Boundary *b, double t);

/* Sets what GHOSTS_OF_CHANGE takes: the change of the values from t to t + dt. */
void boundary_set_change(const Domain *d, Boundary *b, double t, double dt);

/* The greatest magnitude that the sides impose, now or at time t. */
double boundary_greatest(const Domain *d, const Boundary *b, double t);

/* Widens a range to hold the values that the sides now impose. */
void boundary_widen_range(const Domain *d, const Boundary *b, double *low, double *high);

/* All the ghost cells of up to three fields, or those at both ends of one axis. Only field.c calls
 * these. */
void boundary_fill_ghosts(const Domain *d, struct Field *const fields[], int count, GhostMode mode);
void boundary_fill_ghosts_across(const Domain *d, const struct Field *field, GhostMode mode,
                                 int axis);

#endif
