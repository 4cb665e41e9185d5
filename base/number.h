#ifndef WISP_BASE_NUMBER_H
#define WISP_BASE_NUMBER_H

#include <complex.h>

/* A number on the host. */
typedef double complex Number;

/* Unlike re + im·I, this keeps one part's NaN or infinity out of the other. */
static inline Number number_of(double re, double im) {
    const union {
        double parts[2];
        Number number;
    } z = {{re, im}};
    return z.number;
}

#endif
