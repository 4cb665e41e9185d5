/* The operator whose extreme eigenvalues θ give the wanted λ of A v = λ M v. It is A, or a multiple
 * of M⁻¹A; or, by shift and invert, a multiple of (A − pole M)⁻¹M. The pole is the shift, moved a
 * little if that is an eigenvalue. */
#ifndef WISP_SOLVERS_EIGENVALUE_TRANSFORM_H
#define WISP_SOLVERS_EIGENVALUE_TRANSFORM_H

#include "solvers/driver/inverse.h"
#include "solvers/eigenvalue/eigenproblem.h"

/* The eigenvalues to find. */
typedef struct {
    WispWhich which;
    bool is_shifted; /* those nearest `shift` instead */
    Number shift;
    /* 1 if the shift is meant to be above all of a real spectrum, and −1 below. If it is not, there
     * is no transform. */
    int side;
    double allowance; /* for this and the next, see Eigenproblem */
    bool is_rotated;
    double allowance_outside; /* if above 0, that for a shift which proves to be outside */
    int exponent;             /* the matrix's eigenvalues are 2^exponent times the user's */
} Target;

typedef struct {
    Eigenproblem problem;
    Inverse *inverse; /* of A − pole M, or of M; NULL if there is neither */
    Number pole;
    Operator before; /* what is applied before the inverse, if anything */
    Matrix between;
    Pool pole_pool;
} Transform;

/* Returns NULL if the engine has failed, or the target's side is not met. */
Transform *pool_transform(Engine *e, Pool *pool, const Problem *p, Target target,
                          const WispPowerOptions *options);

/* 1 if the pole is above all of a real spectrum, as far as the solver shows; −1 if below; else 0.
 */
int transform_side(const Transform *t);

Number transform_eigenvalue(const Transform *t, Number theta);

#endif
