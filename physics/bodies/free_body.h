/* FreeBody: an obstacle that the flow moves. Masses and forces are per unit of fluid density, in SI
 * units, about its pivot and along the axes of the box. */
#ifndef WISP_PHYSICS_BODIES_FREE_BODY_H
#define WISP_PHYSICS_BODIES_FREE_BODY_H

#include "physics/obstacles/mass.h"

typedef struct {
    double of[TWIST][TWIST];
} TwistMatrix;

/* What a checkpoint keeps, beside the body's state. */
typedef struct {
    double stretch[TWIST];   /* of its springs */
    double unchecked[TWIST]; /* its acceleration in the last step, but for contacts */
    double load[TWIST];      /* its weight and its springs, in the last step */
    TwistMatrix added_mass;  /* in potential flow */
    double pivots[TWIST];    /* of its Cholesky factor, squared */
    TwistMatrix area;        /* ∮ v·v′ dA, for the velocities of two twists */
    double travel;           /* cells that any obstacle has gone since those two were found */
    double clearance;        /* to the nearest side or obstacle, in cells, at most a dozen */
} BodyHistory;

typedef struct {
    int obstacle;
    Moments moments;
    int freedoms;
    double basis[TWIST][TWIST]; /* orthonormal twists, which span those that it may have */
    bool
        *is_through; /* for each side, and then each obstacle: whether it starts well inside that */
    BodyHistory history;

    /* Of the step that is being taken. */
    TwistMatrix mobility; /* the change of its twist for an impulse */
    double step[TWIST], twist[TWIST];
    bool squeezes; /* whether it closes or opens a gap that is too narrow for the grid */
} FreeBody;

typedef struct {
    int count;
    FreeBody *items;
} FreeBodies;

#define FOR_FREE_BODIES(b, all) \
    for (FreeBody *b = (all)->items; b < (all)->items + (all)->count; b++)

static inline bool free_bodies_squeeze(const FreeBodies *all) {
    bool any = false;
    FOR_FREE_BODIES (b, all)
        any |= b->squeezes;
    return any;
}

static inline double twist_dot(const double u[TWIST], const double v[TWIST]) {
    double sum = 0;
    for (int n = 0; n < TWIST; n++)
        sum += u[n] * v[n];
    return sum;
}

/* to += factor · A v */
static inline void twist_add_product(double to[TWIST], double factor, const TwistMatrix *A,
                                     const double v[TWIST]) {
    for (int n = 0; n < TWIST; n++)
        to[n] += factor * twist_dot(A->of[n], v);
}

#endif
