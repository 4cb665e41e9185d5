/* The residual of A x = b on the host, and the backward error that it shows. */
#ifndef WISP_SOLVERS_DRIVER_RESIDUAL_H
#define WISP_SOLVERS_DRIVER_RESIDUAL_H

#include "solvers/driver/problem.h"

typedef struct {
    const HostShare *A;
    Accumulator r, normal; /* b − A x, and for a tall A, c + Aᴴ(b − A x) */
    const Number *c;
    Number *rounded;        /* r in double */
    Number *values;         /* what the solver drives to zero: `normal` if A is tall, else r */
    Distribution equations; /* of `values` */
    double norm;            /* of `values` */
} Residual;

Distribution residual_equations(const HostShare *A);
Residual residual_create(Engine *e, Pool *pool, const HostShare *A);

/* Sets the residual for x = 0. Either of b and c may be NULL, for zero. */
void residual_start(Engine *e, Residual *r, const Number *b, const Number *c);

/* Updates the residual for x += step. */
void residual_advance(Engine *e, Residual *r, const Number *step);

/* The denominators of the componentwise backward error. */
typedef struct {
    const HostShare *A;
    double *sizes, *normwise; /* for each of a Residual's values */
    double *of_x, *of_rows;   /* scratch */
} BackwardScale;

BackwardScale backward_scale_create(Engine *e, Pool *pool, const HostShare *A);

/* Computes the denominators for x and b. In the user's units, element j of x is weights[j]·x[j], up
 * to a common factor. */
void backward_scale_set(Engine *e, const BackwardScale *s, const Number *x, const Number *b,
                        const double *weights);

/* The Oettli–Prager backward error, max |b − A x|ᵢ / (|A||x| + |b|)ᵢ. For a tall A, the numerator
 * is multiplied by Aᴴ and the denominator by |Aᴴ|. */
double backward_error(Engine *e, const BackwardScale *s, const Residual *r);

#endif
