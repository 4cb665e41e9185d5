#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/smoke/shares.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    Shares shares;
    Box box; /* of the shares */
    View aperture, weight;
    int is_closed[2]; /* of the side at each end of the axis */
    View u;
    int axis;
    Real held, speed; /* the fan's velocity, and the greatest of the flow */
    int feels_pressure;
    View p;
    Real courant; /* dt / h */
} FanArgs;

/* Lower would hold the velocity closer still, and slow the pressure's solve. */
#define FAN_MOBILITY ((Real)1 / 4096)

/* All such faces have one velocity, so the cells among them need no pressure unless they are
 * blocked. */
INLINE int face_is_in_fan(const FanArgs *a, Point at) {
    return share_at(&a->shares, at) >= (Real)0.5;
}

INLINE Real fan_opening(const FanArgs *a, Point face) {
    const int n = grid_length(&a->grid, a->axis), index = point_along(face, a->axis);
    if ((index <= 0 && a->is_closed[0]) || (index >= n && a->is_closed[1]))
        return 0;
    const Point inside = point_moved(face, a->axis, int_min(int_max(index, 0), n) - index);
    return AT(a->aperture, grid_index(&a->grid, inside));
}

/* If this face is the fan's last in that direction along the axis, the area by which it meets the
 * fluid beyond; else 0. */
INLINE Real fan_end_area(const FanArgs *a, Point at, int by) {
    const Point beyond = point_moved(at, a->axis, by);
    const int index = point_along(beyond, a->axis);
    const int goes_on =
        index >= a->box.low[a->axis] && index < a->box.high[a->axis] && face_is_in_fan(a, beyond);
    return face_is_in_fan(a, at) && !goes_on ? real_min(fan_opening(a, at), fan_opening(a, beyond))
                                             : 0;
}

/* Sums over a fan's faces across one axis. */
typedef struct {
    RealPair ends; /* the areas of its lower and its upper end */
    RealPair open; /* the faces' openings, and those times their place in the box of the shares */
} FanSums;

INLINE FanSums fan_sums(RealPair ends, RealPair open) {
    const FanSums sums = {ends, open};
    return sums;
}

INLINE FanSums fan_sums_add(FanSums x, FanSums y) {
    return fan_sums(pair_add(x.ends, y.ends), pair_add(x.open, y.open));
}

KERNEL_REDUCE(fan_measure, FanArgs, FanSums, fan_sums(pair_of(0, 0), pair_of(0, 0)), fan_sums_add,
              NO_TAG) {
    const Real open = face_is_in_fan(a, at) ? fan_opening(a, at) : 0;
    return fan_sums(pair_of(fan_end_area(a, at, -1), fan_end_area(a, at, 1)),
                    pair_of(open, open * (Real)(point_along(at, a->axis) - a->box.low[a->axis])));
}

KERNEL(fan_lower_mobility, FanArgs) {
    const int c = grid_index(&a->grid, at);
    const Real lowered = FAN_MOBILITY * AT(a->aperture, c), weight = AT(a->weight, c);
    AT(a->weight, c) = face_is_in_fan(a, at) ? lowered : weight;
}

INLINE void fan_hold_face(const FanArgs *a, Point at, Real held) {
    const int c = grid_index(&a->grid, at);
    const Real share = share_at(&a->shares, at), before = AT(a->u, c);
    const Real fastest = real_max(a->speed, real_abs(held));
    Real u = share_hold(before, face_is_in_fan(a, at) ? 1 : share, held, held > 0 ? 0 : -fastest,
                        held < 0 ? 0 : fastest);
    if (a->feels_pressure) {
        const Real mobility = AT(a->weight, c) / real_max(AT(a->aperture, c), REAL_MIN);
        u -= (face_is_in_fan(a, at) ? mobility : 0) * a->courant *
             (AT(a->p, c) - AT(a->p, c - grid_step(&a->grid, a->axis)));
    }
    AT(a->u, c) = share > 0 ? u : before;
}

KERNEL_BY(fan_hold, FanArgs, TAG(feels_pressure, 2)) {
    fan_hold_face(a, at, a->held);
}

typedef struct {
    FanArgs fan;
    Real inherit;
    GridShape shape, earlier; /* the second as it was a moment ago, in the same place */
    Real growth;              /* h over that moment; 0 for a rigid shape */
} MovingFanArgs;

KERNEL_BRANCHING(fan_hold_with_motion, MovingFanArgs, NO_TAG) {
    const Vec3 x = position_of(&a->fan.grid, a->fan.axis, at);
    Vec3 own = shape_velocity(&a->shape, x);
    if (a->growth > 0) {
        const Surface now = shape_surface(&a->shape, x);
        own = vec3_moved(own, now.normal,
                         a->growth * surface_advance(shape_surface(&a->earlier, x), now));
    }
    fan_hold_face(&a->fan, at, a->fan.held + a->inherit * vec3_along(own, a->fan.axis));
}
