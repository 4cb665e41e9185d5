/* Support: the bounding box of some points, in a form that a reduction vectorises. For kernels and
 * host. */
#ifndef WISP_PHYSICS_SUPPORT_H
#define WISP_PHYSICS_SUPPORT_H

#include "engine/view.h"

/* The least index on each axis, and the greatest. */
typedef struct {
    Point low, high;
} Support;

INLINE Support support_of(Point low, Point high) {
    const Support support = {low, high};
    return support;
}

enum { NO_INDEX = 1 << 30 };

INLINE Support support_join(Support s, Support t) {
    return support_of(
        point_of(int_min(s.low.i, t.low.i), int_min(s.low.j, t.low.j), int_min(s.low.k, t.low.k)),
        point_of(int_max(s.high.i, t.high.i), int_max(s.high.j, t.high.j),
                 int_max(s.high.k, t.high.k)));
}

/* That of the point `at` if `away` is 0, and none if it is NO_INDEX. */
INLINE Support support_at(Point at, int away) {
    return support_of(point_of(at.i + away, at.j + away, at.k + away),
                      point_of(at.i - away, at.j - away, at.k - away));
}

INLINE Support support_none(void) {
    return support_at(point_of(0, 0, 0), NO_INDEX);
}

INLINE Box support_box(Support s) {
    const Box box = {{s.low.i, s.low.j, s.low.k}, {s.high.i + 1, s.high.j + 1, s.high.k + 1}};
    return s.low.i <= s.high.i ? box : box_of(0, 0, 0);
}

#endif
