/* Complex numbers in double precision, for host code. */
#ifndef WISP_BASE_NUMBER_H
#define WISP_BASE_NUMBER_H

#include <complex.h>

/* A real or complex number. */
typedef double complex Number;

/* Builds a number from its parts. Unlike re + im·I, it does not spread a NaN or infinity from one
 * part to the other. */
static inline Number number_of(double re, double im) {
    const union {
        double parts[2];
        Number number;
    } z = {{re, im}};
    return z.number;
}

#endif
