/* Vector operations (level 1 BLAS) on arrays of Real or of Complex. The arrays of one call have the
 * same type and length, and only complex ones accept a Number with an imaginary part. */
#ifndef WISP_ENGINE_VECTOR_H
#define WISP_ENGINE_VECTOR_H

#include "base/number.h"
#include "engine/array.h"
#include "engine/complex.h"
#include "engine/distribution.h"

static inline bool array_is_complex(Array x) {
    return x.size == sizeof(Complex);
}

static inline Complex complex_of_number(Number z) {
    return complex_of((Real)creal(z), (Real)cimag(z));
}

void array_fill(Engine *e, Array x, Number value);

/* Fills x with uniform random numbers in [0, 1), in both parts if it is complex. */
void array_random(Engine *e, Array x, uint64_t seed);

void array_scale(Engine *e, Array x, Number alpha);         /* x = α x */
void array_axpy(Engine *e, Array y, Number alpha, Array x); /* y += α x */
void array_dot(Engine *e, Scalar result, Array x, Array y); /* xᴴ y, as a WideComplex */

/* ‖x‖₂. No square overflows or underflows. */
void array_norm(Engine *e, Scalar result, Array x);

/* to = x / ‖x‖₂, or zero if x is. The two may be one array. The host does not wait. */
void array_normalize(Engine *e, Array to, Array x);

/* The same four for arrays that hold this rank's elements of distributed vectors. The numbers are
 * those of the whole vectors. The other operations above need no such form. */
void distributed_random(Engine *e, Distribution d, Array x, uint64_t seed);
void distributed_dot(Engine *e, Distribution d, Scalar result, Array x, Array y);
void distributed_norm(Engine *e, Distribution d, Scalar result, Array x);
void distributed_normalize(Engine *e, Distribution d, Array to, Array x);

/* As distributed_random, in [−½, ½). */
void distributed_random_centred(Engine *e, Distribution d, Array x, uint64_t seed);

/* Waits for the result of array_dot. */
Number scalar_read_number(Engine *e, Scalar scalar);

#endif
