/* A custom reduction for the checks: the minimum, its first index, and the number of terms. */
#ifndef WISP_APP_SELFTEST_ARGMIN_H
#define WISP_APP_SELFTEST_ARGMIN_H

#include "engine/real.h"

/* A type of mixed members, whose size is not a whole number of words in f32. */
typedef struct {
    Real least;
    int where, count;
} Lowest;

INLINE Lowest lowest_of(Real least, int where, int count) {
    const Lowest lowest = {least, where, count};
    return lowest;
}

INLINE Lowest lowest_join(Lowest x, Lowest y) {
    const int second = y.least < x.least || (y.least == x.least && y.where < x.where);
    return lowest_of(second ? y.least : x.least, second ? y.where : x.where, x.count + y.count);
}

#endif
