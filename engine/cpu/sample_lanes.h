/* sampling_interpolate for vectors of neighbouring points, with no gather. The including file
 * defines the vector types and operations, and this file defines the function SAMPLER. */

enum { WIDTH = sizeof(Lanes) / sizeof(Real), ALL_LANES = (1 << WIDTH) - 1 };

#define all LANES(set1)

/* A bit mask of the lanes that lie within the row. */
INLINE unsigned lanes_in_row(int count, int first) {
    return (1U << int_min(count - first, WIDTH)) - 1;
}

INLINE Lanes lanes_mix(Lanes x, Lanes y, Lanes fraction) {
    return LANES(fmadd)(fraction, y - x, x);
}

/* Prefetches three rows ahead into the L2 cache, since memory is otherwise idle during
 * interpolation. */
INLINE void fetch_ahead(const Sampling *s, int c) {
    const ptrdiff_t ahead = c + (ptrdiff_t)3 * s->grid.row;
    __builtin_prefetch(&AT(s->field, ahead + s->grid.plane), 0, 2);
    UNROLL
    for (int n = 0; n < 4; n++)
        __builtin_prefetch(&AT(s->streams[n], ahead), 0, 2);
}

#include "engine/cpu/sample_far.h"
#include "engine/cpu/sample_near.h"

INLINE void sample_row(const Sampling *s, Point first, int dimensions, CpuSegment *r) {
    if (row_stays_near(s, first, r))
        sample_near(s, first, dimensions, r);
    else
        sample_far(s, first, dimensions, r);
}

void SAMPLER(const Sampling *s, int i, int j, int k, CpuSegment *r) {
    if (s->grid.is_2d)
        sample_row(s, point_of(i, j, k), 2, r);
    else
        sample_row(s, point_of(i, j, k), 3, r);
}
