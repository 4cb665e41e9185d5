/* Linear interpolation among obstacles, from only those points of a field that no wall hides. For
 * kernels. Lengths are in cells. */
#ifndef WISP_PHYSICS_OBSTACLES_WALL_INTERPOLATION_H
#define WISP_PHYSICS_OBSTACLES_WALL_INTERPOLATION_H

#include "engine/sample.h"
#include "physics/obstacles/raycast.h"

/* The point of the fluid at which a field is interpolated, and from which the rays are cast. */
typedef struct {
    Vec3 x;
    Clearance clearance;
    int is_inside; /* in an obstacle, too deep to count as on its surface */
} Viewpoint;

INLINE Vec3 walls_held_in_box(const Walls *w, Vec3 x) {
    const int *n = w->grid.n;
    return vec3_of(real_clamp(x.x, 0, (Real)n[0]), real_clamp(x.y, 0, (Real)n[1]),
                   real_clamp(x.z, 0, (Real)n[2]));
}

/* Whether an obstacle may hide a point of the stencil of x. The cells' distances do not count
 * obstacles across a periodic side. */
INLINE int walls_are_near(const Walls *w, Vec3 x) {
    if (!w->cut_cells.present)
        return 0;
    Point cell = point_of(0, 0, 0);
    int is_at_seam = 0;
    FOR_AXES (axis, &w->grid) {
        const int last = w->grid.n[axis] - 1,
                  index = (int)real_clamp(vec3_along(x, axis), 0, (Real)last);
        cell = point_moved(cell, axis, index);
        is_at_seam |= (vec3_along(w->period, axis) > 0) & ((index == 0) | (index == last));
    }
    return AT(w->cut_cells.distance, grid_stored_index(&w->grid, cell)) < WALLS_NEAR ||
           (is_at_seam && walls_are_within(w, x, 1));
}

/* A point that is less than half a cell inside an obstacle moves to its surface. */
INLINE Viewpoint viewpoint_at(const Walls *w, Vec3 x) {
    Viewpoint v;
    v.x = walls_held_in_box(w, x);
    for (int tries = 0;; tries++) {
        v.clearance = walls_clearance(w, v.x);
        const Surface s = v.clearance.nearest.near;
        v.is_inside = s.distance <= 0;
        if (!v.is_inside || s.distance < (Real)-0.5 || tries == 4)
            return v;
        v.x = walls_held_in_box(w, vec3_moved(v.x, s.normal, (Real)1e-3 - s.distance));
    }
}

/* The wall, if any, that hides a point of a field. A ghost beyond a side is as hidden as the point
 * inside that it follows. */
SUBROUTINE Hit viewpoint_hit(const Walls *w, const Viewpoint *v, int location, Point at) {
    int is_wrapped = 0;
    FOR_AXES (axis, &w->grid) {
        const int index = point_along(at, axis), last = w->grid.n[axis] - (axis != location);
        const int held = int_min(int_max(index, 0), last);
        if (vec3_along(w->period, axis) == 0)
            at = point_moved(at, axis, held - index);
        else
            is_wrapped |= held != index;
    }
    const Vec3 y = position_of(&w->grid, location, at), way = vec3_minus(y, v->x);
    const FineSurface s = v->clearance.nearest;
    const Real length = vec3_length(way);
    const int is_in_front = s.is_convex && s.near.distance + vec3_dot(s.near.normal, way) > 0;
    if (!is_wrapped && length < (is_in_front ? v->clearance.others : s.near.distance))
        return hit_none();
    return walls_hit(w, v->x, y, 1);
}

/* The lowest of the points of a field around x, which is in the box. */
INLINE Point stencil_corner(const Grid *g, int location, Vec3 x) {
    const Vec3 d = vec3_minus(x, position_of(g, location, point_of(0, 0, 0)));
    return point_of(int_min((int)real_floor(d.x), g->n[0] - 1),
                    int_min((int)real_floor(d.y), g->n[1] - 1),
                    int_min((int)real_floor(d.z), g->n[2] - 1));
}

/* In a linear interpolation, of a point that lies `way` off. */
INLINE Real stencil_weight(Vec3 way) {
    return (1 - real_abs(way.x)) * (1 - real_abs(way.y)) * (1 - real_abs(way.z));
}

/* The weighted mean of the faces of one component that are in sight. */
typedef struct {
    Real value, weight;
    Vec3 offset; /* of their centroid from the viewpoint */
    Hit wall;    /* that hides the hidden face of the greatest weight */
    Real hidden; /* that weight, or 0 */
} FaceMean;

SUBROUTINE FaceMean visible_faces(const Walls *w, const Viewpoint *v, View component, int axis) {
    const Point low = stencil_corner(&w->grid, axis, v->x);
    FaceMean mean = {0, 0, {0, 0, 0}, hit_none(), 0};
    for (int corner = 0; corner < 1 << grid_dimensions(&w->grid); corner++) {
        const Point at =
            point_of(low.i + (corner & 1), low.j + (corner >> 1 & 1), low.k + (corner >> 2));
        const Vec3 way = vec3_minus(position_of(&w->grid, axis, at), v->x);
        const Real weight = stencil_weight(way);
        if (weight <= 0)
            continue;
        const Hit hit = viewpoint_hit(w, v, axis, at);
        if (!is_hit(hit)) { /* a running mean, which keeps a uniform field exact */
            mean.weight += weight;
            mean.value = real_mix(mean.value, AT(component, grid_stored_index(&w->grid, at)),
                                  weight / mean.weight);
            mean.offset = vec3_between(mean.offset, way, weight / mean.weight);
        } else if (weight > mean.hidden) {
            mean.hidden = weight;
            mean.wall = hit;
        }
    }
    return mean;
}

/* The ratio of a point's height above a wall to that of a centroid which is `further` out. */
INLINE Real height_ratio(Real height, Real further) {
    return further > 0 ? height / (height + further) : 1;
}

/* The visible faces lie further from the wall than the viewpoint does. So their velocity goes
 * linearly to the wall's own: all of it with no slip, and otherwise its normal component. */
INLINE Vec3 viewpoint_velocity(const Walls *w, const Viewpoint *v, const Velocity *u) {
    if (v->is_inside)
        return walls_velocity(w, v->clearance.obstacle, v->x);
    Vec3 seen = vec3_of(0, 0, 0), offsets[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    Hit wall = hit_none();
    Real hidden = 0;
    int unseen = 0; /* a bit for each component with no face in sight */
    for (int axis = 0; axis < grid_dimensions(&w->grid); axis++) {
        const FaceMean mean = visible_faces(w, v, velocity_along(u, axis), axis);
        seen = vec3_with(seen, axis, mean.value);
        UNROLL
        for (int n = 0; n < 3; n++) /* a variable index would put them on the stack */
            if (n == axis)
                offsets[n] = mean.offset;
        unseen |= (mean.weight == 0) << axis;
        if (mean.hidden > hidden) {
            hidden = mean.hidden;
            wall = mean.wall;
        }
    }
    if (hidden == 0)
        return seen;
    const Vec3 n = wall.normal;
    const Real height = real_max(vec3_dot(n, vec3_minus(v->x, wall.at)), 0);
    const Vec3 own =
        walls_velocity(w, wall.obstacle, vec3_minus(vec3_moved(v->x, n, -height), wall.wrap));
    Vec3 slip = vec3_minus(seen, own);
    Real further = 0;
    FOR_AXES (axis, &w->grid) {
        const Real out = vec3_dot(n, offsets[axis]);
        const Real share = w->condition == WALL_NO_SLIP ? height_ratio(height, out) : 1;
        slip = vec3_with(slip, axis, unseen >> axis & 1 ? 0 : share * vec3_along(slip, axis));
        further += vec3_along(n, axis) * vec3_along(n, axis) * out;
    }
    if (w->condition == WALL_SLIP)
        slip = vec3_moved(slip, n, vec3_dot(slip, n) * (height_ratio(height, further) - 1));
    return vec3_plus(own, slip);
}

INLINE Real component_anywhere(const Grid *g, const Velocity *u, Vec3 x, int axis) {
    const Point first = point_of(0, 0, 0);
    if (axis >= grid_dimensions(g))
        return 0;
    return sample_field(g, u->along[axis], axis, first, vec3_minus(x, position_of(g, axis, first)));
}

/* With no regard for obstacles. */
INLINE Vec3 velocity_anywhere(const Grid *g, const Velocity *u, Vec3 x) {
    return vec3_of(component_anywhere(g, u, x, 0), component_anywhere(g, u, x, 1),
                   component_anywhere(g, u, x, 2));
}

#endif
