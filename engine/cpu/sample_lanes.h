/* sampling_interpolate for vectors of neighbouring points, with no gather. The including file
 * defines the vector types and operations, and this file defines the function SAMPLER. */

enum { WIDTH = sizeof(Lanes) / sizeof(Real), ALL_LANES = (1 << WIDTH) - 1 };

#define all LANES(set1)

/* A bit mask of the lanes that lie within the row. */
INLINE unsigned lanes_in_row(int count, int first) {
    return (1U << int_min(count - first, WIDTH)) - 1;
}

typedef struct {
    Lanes value, low, high;
} Samples;

INLINE Samples samples_of(Lanes value) {
    return (Samples){value, value, value};
}

INLINE Samples samples_mix(Samples s, Samples t, Lanes fraction) {
    return (Samples){LANES(fmadd)(fraction, t.value - s.value, s.value), LANES(min)(s.low, t.low),
                     LANES(max)(s.high, t.high)};
}

INLINE void samples_store(CpuSegment *r, int i, bool for_bounds, Samples s) {
    if (!for_bounds) {
        LANES(store)(r->value + i, s.value);
        return;
    }
    LANES(store)(r->low + i, s.low);
    LANES(store)(r->high + i, s.high);
}

/* Prefetches three rows ahead into the L2 cache, since memory is otherwise idle during
 * interpolation. */
INLINE void fetch_ahead(const Sampling *s, Lookup lookup, int c, bool for_bounds) {
    const ptrdiff_t ahead = c + (ptrdiff_t)3 * s->grid.row;
    __builtin_prefetch(&AT(lookup.field, ahead + s->grid.plane), 0, 2);
    UNROLL
    for (int n = 0; n < 4; n++)
        if (!for_bounds)
            __builtin_prefetch(&AT(s->streams[n], ahead), 0, 2);
}

#include "engine/cpu/sample_far.h"
#include "engine/cpu/sample_near.h"

INLINE void sample_both(const Sampling *s, Point first, int dimensions, bool is_bounded,
                        CpuSegment *r) {
    if (row_stays_near(s, first, dimensions, r)) {
        sample_near(s, s->value, first, dimensions, false, r);
        if (is_bounded)
            sample_near(s, s->bounds, first, dimensions, true, r);
    } else {
        sample_far(s, s->value, first, dimensions, false, r);
        if (is_bounded)
            sample_far(s, s->bounds, first, dimensions, true, r);
    }
}

void SAMPLER(const Sampling *s, int i, int j, int k, bool is_bounded, CpuSegment *r) {
    if (s->grid.is_2d)
        sample_both(s, point_of(i, j, k), 2, is_bounded, r);
    else
        sample_both(s, point_of(i, j, k), 3, is_bounded, r);
}
