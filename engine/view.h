/* What a kernel sees of the engine's memory, and of the points that it runs over. */
#ifndef WISP_ENGINE_VIEW_H
#define WISP_ENGINE_VIEW_H

#include "engine/real.h"

/* A pointer into the engine's memory. It owns nothing, and only a kernel may dereference it. */
typedef struct {
    Address address;
} View;

#define AT_AS(Type, view, index) (((GLOBAL Type *)(view).address)[index])
#define AT(view, index) AT_AS(Real, view, index)

/* The view whose element 0 is Real number `first` of this one. */
INLINE View view_from(View view, Int64 first) {
    view.address += first * (Int64)sizeof(Real);
    return view;
}

typedef struct {
    Real first, second;
} RealPair;

INLINE RealPair pair_of(Real first, Real second) {
    const RealPair pair = {first, second};
    return pair;
}

INLINE RealPair pair_add(RealPair x, RealPair y) {
    return pair_of(x.first + y.first, x.second + y.second);
}

/* Elements `index` and `index + 1`. */
INLINE RealPair view_pair(View view, int index) {
    RealPair pair;
#ifdef LOAD_PAIR
    LOAD_PAIR(pair, &AT(view, index));
#else
    pair.first = AT(view, index);
    pair.second = AT(view, index + 1);
#endif
    return pair;
}

/* The result of a reduction. It stays on the engine, where the next kernel can read it. */
typedef struct {
    Address address;
} Scalar;

enum { SCALAR_BYTES = 64 }; /* the largest type that a reduction may give */

#define SCALAR_AS(Type, scalar) AT_AS(Type, scalar, 0)
#define SCALAR(scalar) SCALAR_AS(Wide, scalar)

typedef struct {
    int i, j, k;
} Point;

INLINE Point point_of(int i, int j, int k) {
    const Point at = {i, j, k};
    return at;
}

INLINE int point_along(Point at, int axis) {
    return axis == 0 ? at.i : axis == 1 ? at.j : at.k;
}

INLINE Point point_moved(Point at, int axis, int by) {
    return point_of(at.i + (axis == 0 ? by : 0), at.j + (axis == 1 ? by : 0),
                    at.k + (axis == 2 ? by : 0));
}

/* The points with low ≤ (i, j, k) < high. Neighbours in i should be neighbours in memory. */
typedef struct {
    int low[3], high[3];
} Box;

INLINE Box box_of(int ni, int nj, int nk) {
    const Box box = {{0, 0, 0}, {ni, nj, nk}};
    return box;
}

INLINE int box_length(Box box, int axis) {
    return int_max(box.high[axis] - box.low[axis], 0);
}

INLINE Int64 box_points(Box box) {
    return (Int64)box_length(box, 0) * box_length(box, 1) * box_length(box, 2);
}

INLINE Box box_plane(Box box, int k) {
    box.low[2] = k;
    box.high[2] = k + 1;
    return box;
}

/* Point number n of a box, counted along i first. From box_points on, it lies beyond the box in k.
 */
INLINE Point box_point(Box box, int n) {
    const int ni = box_length(box, 0), nj = box_length(box, 1);
    return point_of(box.low[0] + n % ni, box.low[1] + n / ni % nj, box.low[2] + n / ni / nj);
}

/* The points of one row with first ≤ i < end. */
typedef struct {
    int first, end;
} RowSpan;

INLINE RowSpan row_span(int first, int end) {
    const RowSpan span = {first, end};
    return span;
}

/* The neutral value of row_span_join. */
INLINE RowSpan row_span_empty(void) {
    return row_span(1 << 29, -(1 << 29));
}

INLINE RowSpan row_span_join(RowSpan x, RowSpan y) {
    return row_span(int_min(x.first, y.first), int_max(x.end, y.end));
}

INLINE int row_span_holds(RowSpan span, int i) {
    return i >= span.first && i < span.end;
}

/* The points that are in both. */
INLINE Box box_intersection(Box box, Box other) {
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = int_max(box.low[axis], other.low[axis]);
        box.high[axis] = int_min(box.high[axis], other.high[axis]);
    }
    return box;
}

/* The smallest box that contains both. */
INLINE Box box_union(Box box, Box other) {
    if (box_points(box) == 0 || box_points(other) == 0)
        return box_points(box) == 0 ? other : box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = int_min(box.low[axis], other.low[axis]);
        box.high[axis] = int_max(box.high[axis], other.high[axis]);
    }
    return box;
}

#endif
