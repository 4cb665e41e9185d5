#include "engine/scaling.h"

#include <stdlib.h>

double scaling_for(double size) {
    if (!(size > 0))
        return 1;
    const int limit = -ilogb((double)REAL_MIN);
    const int exponent = isinf(size) ? limit : int_min(int_max(ilogb(size), -limit), limit);
    return abs(exponent) <= limit / 6 ? 1 : ldexp(1, -exponent);
}

bool scaling_adjust(Real *scale, Real peak) {
    const Real wanted = (Real)scaling_for((double)peak);
    const bool changes = wanted != *scale;
    *scale = wanted;
    return changes;
}
