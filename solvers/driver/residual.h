/* The residual of A x = b on the host, and the backward error that it shows. */
#ifndef WISP_SOLVERS_DRIVER_RESIDUAL_H
#define WISP_SOLVERS_DRIVER_RESIDUAL_H

#include "solvers/driver/problem.h"

typedef struct {
    const WispMatrix *A;
    Accumulator r, normal; /* b − A x, and for a tall A, c + Aᴴ(b − A x) */
    const Number *c;
    Number *rounded; /* r in double */
    Number *values;  /* what must vanish: `normal` if A is tall, and else r */
    int64_t count;   /* of those */
    double norm;     /* of those */
} Residual;

Residual residual_create(Engine *e, Pool *pool, const WispMatrix *A);

/* Sets it for x = 0. Either of b and c may be NULL, for zero. */
void residual_start(Residual *r, const Number *b, const Number *c);

/* Updates it for x += step. */
void residual_advance(Residual *r, const Number *step);

/* The denominators of the componentwise backward error. */
typedef struct {
    const WispMatrix *A;
    double *sizes, *normwise; /* for each of a Residual's values */
    double *of_x, *of_rows;   /* scratch */
} BackwardScale;

BackwardScale backward_scale_create(Engine *e, Pool *pool, const WispMatrix *A);

/* Element j of x is weights[j]·x[j] in the user's units, up to a common factor. */
void backward_scale_set(const BackwardScale *s, const Number *x, const Number *b,
                        const double *weights);

/* The greatest |b − A x|ᵢ / (|A||x| + |b|)ᵢ. For a tall A, Aᴴ and |Aᴴ| multiply the two. */
double backward_error(const BackwardScale *s, const Residual *r);

#endif
