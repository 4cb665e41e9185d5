/* Where a straight segment first meets an obstacle, however thin. For kernels. Lengths are in
 * cells, from the box's lowest corner. */
#ifndef WISP_PHYSICS_OBSTACLES_RAYCAST_H
#define WISP_PHYSICS_OBSTACLES_RAYCAST_H

#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

/* A surface that is resolved below the spacing of a shape's samples. */
typedef struct {
    Surface near;
    int is_convex; /* whether the shape nearby lies wholly behind that plane */
    Vec3 beside;   /* the normal of the other face of a concave corner, or 0 */
} FineSurface;

/* The tangent plane that one node of a shape's lattice holds, with its distance from some point. */
typedef struct {
    Vec3 node;
    Surface plane;
} NodePlane;

/* Positive if the surface is convex between two nodes, since their normals then diverge. */
INLINE Real surface_bend(NodePlane p, NodePlane q) {
    return vec3_dot(vec3_minus(q.plane.normal, p.plane.normal), vec3_minus(q.node, p.node));
}

/* A cell of a shape's lattice. Its points are counted from the lattice's first node. */
typedef struct {
    Vec3 nearest; /* the node nearest to the point that the cell holds */
    Vec3 inward;  /* ±1 along each axis, from that node into the cell */
    Vec3 from;    /* the point whose distances the planes give */
} SampleCell;

INLINE SampleCell sample_cell_around(const GridShape *s, Vec3 x, Vec3 from) {
    const Vec3 nearest = samples_node(s, x);
    const SampleCell cell = {
        nearest,
        vec3_of(x.x < nearest.x ? -1 : 1, x.y < nearest.y ? -1 : 1, x.z < nearest.z ? -1 : 1),
        from};
    return cell;
}

/* Corner 0 is the nearest node. Each is read when needed, since registers cannot hold all eight. */
INLINE NodePlane sample_cell_corner(const GridShape *s, SampleCell cell, int k) {
    const Vec3 step = vec3_of((Real)(k & 1) * cell.inward.x, (Real)(k >> 1 & 1) * cell.inward.y,
                              (Real)(k >> 2 & 1) * cell.inward.z);
    const Vec3 node = samples_node(s, vec3_plus(cell.nearest, step));
    const NodePlane corner = {node, surface_of_node(s, node, cell.from)};
    return corner;
}

/* The plane that gives the distance near the corner `own`. That corner's plane alone would extend a
 * thin sheet or an edge without end. So the solid is taken as its intersection with the planes that
 * meet it at a convex edge. Where those are concave to each other, as in a cup, their union counts.
 */
SUBROUTINE NodePlane sample_cell_bound(const GridShape *s, SampleCell cell, NodePlane own) {
    const Real least = (Real)1e-3;
    int convex = 0;
    NodePlane furthest = own;
    for (int k = 0; k < (s->is_2d ? 4 : 8); k++) {
        const NodePlane other = sample_cell_corner(s, cell, k);
        if (vec3_dot(other.plane.normal, other.plane.normal) > 0 &&
            surface_bend(own, other) > least) {
            convex |= 1 << k;
            if (other.plane.distance > furthest.plane.distance)
                furthest = other;
        }
    }
    NodePlane bound = furthest;
    for (int k = 0; convex >> k != 0 && furthest.plane.distance > own.plane.distance; k++) {
        const NodePlane other = sample_cell_corner(s, cell, k);
        if ((convex >> k & 1) && other.plane.distance < bound.plane.distance &&
            surface_bend(furthest, other) < -least)
            bound = other;
    }
    if (bound.plane.distance > own.plane.distance)
        return bound;
    return own;
}

/* How far a ray goes until it meets a plane. Planes that it never meets rank by their distance. */
INLINE Real ray_plane_distance(Surface plane, Vec3 way) {
    return (plane.distance - SHAPE_GROWTH) / real_max(-vec3_dot(plane.normal, way), (Real)1e-6);
}

/* The samples along a floor do not show a wall that stands on it. So near a surface, the samples
 * one cell further out are searched for a plane that meets it at a concave edge. */
INLINE FineSurface fine_surface_of_samples(const GridShape *s, Vec3 d, Vec3 way) {
    const SampleCell cell = sample_cell_around(s, d, d);
    const NodePlane first = sample_cell_bound(s, cell, sample_cell_corner(s, cell, 0));
    const Surface own = first.plane;
    FineSurface fine = {own, 1, {0, 0, 0}};
    if (own.distance <= 0 || own.distance >= 1)
        return fine;
    const SampleCell outer = sample_cell_around(s, vec3_plus(d, own.normal), d);
    for (int k = 0; k < (s->is_2d ? 4 : 8); k++) {
        const NodePlane corner = sample_cell_corner(s, outer, k);
        if (vec3_dot(own.normal, corner.plane.normal) > (Real)0.7 ||
            surface_bend(first, corner) >= 0)
            continue;
        const Surface other = sample_cell_bound(s, outer, corner).plane;
        const int is_first = ray_plane_distance(other, way) < ray_plane_distance(fine.near, way);
        if (vec3_dot(own.normal, other.normal) > WALL_OPPOSED)
            fine.beside = is_first ? own.normal : other.normal;
        if (is_first)
            fine.near = other;
        fine.is_convex = 0;
    }
    return fine;
}

/* In a concave corner, the face that a ray along `way` meets first; with no way, the nearest. */
SUBROUTINE FineSurface fine_surface_along(const GridShape *s, Vec3 now, Vec3 way) {
    const Vec3 x = shape_to_rest(s, now);
    FineSurface fine = {surface_at_rest(s, x), 1, {0, 0, 0}};
    if (shape_has_samples(s) && fine.near.distance < 2 && fine.near.distance > -2 - s->hollow)
        fine = fine_surface_of_samples(s, vec3_minus(x, s->p),
                                       vec3_of(vec3_dot(way, s->axes[0]), vec3_dot(way, s->axes[1]),
                                               vec3_dot(way, s->axes[2])));
    fine.near = surface_placed(s, fine.near);
    fine.beside = shape_turned(s, fine.beside);
    fine.is_convex &= !fine.near.is_inner;
    return fine;
}

INLINE FineSurface fine_surface(const GridShape *s, Vec3 now) {
    return fine_surface_along(s, now, vec3_of(0, 0, 0));
}

typedef struct {
    Real share;  /* of the segment that is free; above 1 if it meets nothing */
    Vec3 at;     /* on the surface, or just outside it, as the obstacle is after the step */
    Vec3 normal; /* outward */
    Vec3 wrap;   /* at − wrap is in the box, where `at` is on a periodic image */
    int obstacle;
} Hit;

INLINE Hit hit_of(Real share, Vec3 at, Vec3 normal) {
    const Hit hit = {share, at, normal, {0, 0, 0}, 0};
    return hit;
}

INLINE Hit hit_none(void) {
    return hit_of(2, vec3_of(0, 0, 0), vec3_of(0, 0, 0));
}

INLINE int is_hit(Hit hit) {
    return hit.share <= 1;
}

/* Whether two normals are those of the near and the far face of a wall across `way`. */
INLINE int faces_are_opposed(Vec3 front, Vec3 back, Vec3 way) {
    return vec3_dot(front, back) < WALL_OPPOSED && vec3_dot(vec3_minus(back, front), way) > 0;
}

/* Whether a short step along `way` went into a wall or through it. */
INLINE int ray_has_crossed(FineSurface from, FineSurface to, Vec3 way, int is_convex) {
    return to.near.distance <= 0 || to.near.is_inner != from.near.is_inner ||
           (!is_convex && (faces_are_opposed(from.near.normal, to.near.normal, way) ||
                           faces_are_opposed(from.near.normal, to.beside, way) ||
                           faces_are_opposed(from.beside, to.near.normal, way) ||
                           faces_are_opposed(from.beside, to.beside, way)));
}

/* The longest step that cannot pass over an unseen part of a shape that is not convex. A formula
 * gives a distance only near its zero. */
INLINE Real ray_max_step(const GridShape *s, Real distance) {
    return real_clamp((Real)0.75 * distance, (Real)0.5, s->kind == SHAPE_SDF ? 1 : REAL_MAX);
}

/* The first hit of a segment on one shape, by Newton's method on the distance. That never oversteps
 * a convex shape. For other shapes the steps are also kept short, and one that oversteps is
 * bisected.
 *
 * A segment that starts on the surface hits it only if it ends behind it. If the segment has just
 * crossed a periodic side, `side` is that side's outward normal, and the shape may be cut off
 * there. */
INLINE Hit ray_march(const GridShape *s, Vec3 from, Vec3 to, Vec3 side) {
    const Real length = vec3_length(vec3_minus(to, from));
    const Vec3 way = vec3_scaled(vec3_minus(to, from), length > 0 ? 1 / length : 0);
    const Real touch = (Real)1e-5 + 4 * REAL_EPSILON * (vec3_length(from) + length);
    const int most = 200 + (int)real_min(32 * length, (Real)1e8);
    FineSurface here = {surface_of(0, way), 0, {0, 0, 0}};
    Real reached = 0, next = 0, crossed = REAL_MAX; /* along the segment */
    int is_convex = 0;
    for (int n = 0; n < most; n++) {
        const FineSurface there =
            fine_surface_along(s, next < length ? vec3_moved(from, way, next) : to, way);
        if (n == 0 && there.near.distance <= 0 && vec3_dot(side, side) > 0)
            return hit_of(0, from, vec3_scaled(side, -1));
        if (n > 0 && ray_has_crossed(here, there, way, is_convex)) {
            crossed = next;
            if (crossed - reached <= 2 * touch)
                break;
        } else {
            crossed = next < crossed ? crossed : REAL_MAX;
            reached = next;
            here = there;
            is_convex = !shape_has_samples(s) && !here.near.is_inner;
        }
        const Real rate = -vec3_dot(here.near.normal, way), left = length - reached;
        const int ends_behind = rate * left >= here.near.distance;
        if (ends_behind && here.near.distance <= touch)
            break;
        if (!ends_behind && (is_convex || left <= 0))
            return hit_none();
        Real step = ends_behind ? (here.near.distance - touch / 2) / rate : left;
        if (!is_convex)
            step = real_min(step, ray_max_step(s, here.near.distance));
        if (crossed < REAL_MAX)
            step = (crossed - reached) / (Real)(crossed - reached > 2 * touch ? 2 : 1);
        next = crossed - reached <= 2 * touch ? crossed : step < left ? reached + step : length;
    }
    const int has_normal = vec3_dot(here.near.normal, here.near.normal) > 0;
    return hit_of(length > 0 ? reached / length : 0, vec3_moved(from, way, reached),
                  has_normal ? here.near.normal : vec3_scaled(way, -1));
}

INLINE Vec3 vec3_between(Vec3 u, Vec3 v, Real share) {
    return vec3_moved(u, vec3_minus(v, u), share);
}

/* The point x at a share of the step, in the frame of an obstacle as it is after the step. */
INLINE Vec3 motion_carried(const Walls *w, int n, Vec3 x, Real share) {
    if (share >= 1 || !AT_AS(ShapeMotion, w->cut_cells.motions, n).moves)
        return x;
    const GridShape before = AT_AS(ShapeMotion, w->cut_cells.motions, n).before,
                    after = AT_AS(ShapeMotion, w->cut_cells.motions, n).after;
    return vec3_between(shape_from_rest(&after, shape_to_rest(&before, x)), x, share);
}

/* Whether the box around a segment comes within `margin` of the box around an obstacle. */
INLINE int motion_is_near(const Walls *w, int n, Vec3 from, Vec3 to, Real margin) {
    const Vec3 low = AT_AS(ShapeMotion, w->cut_cells.motions, n).low,
               high = AT_AS(ShapeMotion, w->cut_cells.motions, n).high;
    int is_near = 1;
    FOR_AXES (axis, &w->grid) {
        const Real p = vec3_along(from, axis), q = vec3_along(to, axis);
        is_near &= (real_max(p, q) + margin >= vec3_along(low, axis)) &&
                   (real_min(p, q) - margin <= vec3_along(high, axis));
    }
    return is_near;
}

/* Whether x is within `margin` of the box around any obstacle, or around its periodic images. */
INLINE int walls_are_within(const Walls *w, Vec3 x, Real margin) {
    int is_near = 0;
    for (int n = 0; n < w->cut_cells.count && !is_near; n++) {
        const Vec3 low = AT_AS(ShapeMotion, w->cut_cells.motions, n).low,
                   high = AT_AS(ShapeMotion, w->cut_cells.motions, n).high;
        is_near = 1;
        FOR_AXES (axis, &w->grid) {
            const Real below = vec3_along(low, axis) - vec3_along(x, axis),
                       above = vec3_along(x, axis) - vec3_along(high, axis);
            const Real round_the_side = vec3_along(w->period, axis) + real_min(below, above);
            is_near &= (real_max(below, above) < margin) ||
                       ((vec3_along(w->period, axis) > 0) && (round_the_side < margin));
        }
    }
    return is_near;
}

/* The side through which a segment first leaves the box. */
typedef struct {
    int axis;   /* −1 if it ends in the box */
    Real share; /* of the segment */
    Real sign;  /* of the side's outward normal */
} Exit;

INLINE Exit segment_exit(const Walls *w, Vec3 from, Vec3 to) {
    Exit first = {-1, 1, 0};
    FOR_AXES (axis, &w->grid) {
        const Real p = vec3_along(from, axis), q = vec3_along(to, axis), n = (Real)w->grid.n[axis];
        if (q >= 0 && (q < n || (q == n && vec3_along(w->period, axis) == 0)))
            continue;
        const Real share = real_clamp(((q < 0 ? 0 : n) - p) / (q - p), 0, 1);
        if (first.axis < 0 || share < first.share) {
            const Exit side = {axis, share, (Real)(q < 0 ? -1 : 1)};
            first = side;
        }
    }
    return first;
}

/* The first hit of a segment that lies in the box, and takes the shares `start` to `end` of the
 * step. */
INLINE Hit walls_hit_in_box(const Walls *w, Vec3 from, Vec3 to, Real start, Real end, Vec3 side) {
    Hit first = hit_none();
    for (int n = 0; n < w->cut_cells.count; n++) {
        const Vec3 p = motion_carried(w, n, from, start), q = motion_carried(w, n, to, end);
        if (!motion_is_near(w, n, p, q, 0))
            continue;
        const GridShape shape = AT_AS(ShapeMotion, w->cut_cells.motions, n).after;
        const Hit hit = ray_march(&shape, p, q, side);
        if (hit.share < first.share) {
            first = hit;
            first.obstacle = n;
        }
    }
    return first;
}

/* The first hit of a point that goes from a place in the box to `to`, round the periodic sides. It
 * leaves at the share `start` of the obstacles' step, so with 1 they stand still. */
SUBROUTINE Hit walls_hit(const Walls *w, Vec3 from, Vec3 to, Real start) {
    enum { MOST_WRAPS = 1 << 16 };
    Vec3 wrap = vec3_of(0, 0, 0), side = wrap;
    for (int wraps = 0;; wraps++) {
        const Vec3 goal = vec3_minus(to, wrap);
        const Exit out = segment_exit(w, from, goal);
        const Real end = out.axis < 0 ? 1 : real_mix(start, 1, out.share);
        const Real n = (Real)grid_length(&w->grid, out.axis);
        const Vec3 last = out.axis < 0 ? goal
                                       : vec3_with(vec3_between(from, goal, out.share), out.axis,
                                                   out.sign > 0 ? n : 0);
        Hit hit = wraps < MOST_WRAPS ? walls_hit_in_box(w, from, last, start, end, side)
                                     : hit_of(0, from, vec3_scaled(side, -1));
        if (is_hit(hit) || out.axis < 0 || vec3_along(w->period, out.axis) == 0) {
            hit.at = vec3_plus(hit.at, wrap);
            hit.wrap = wrap;
            return hit;
        }
        side = vec3_scaled(vec3_unit(out.axis), out.sign);
        wrap = vec3_moved(wrap, side, n);
        from = vec3_moved(last, side, -n);
        start = end;
    }
}

/* What is known of the obstacles around a point. Beyond WALLS_NEAR cells, none counts. */
typedef struct {
    FineSurface nearest;
    int obstacle;
    Real others; /* the distance to any other obstacle */
} Clearance;

#define WALLS_NEAR ((Real)2)

SUBROUTINE Clearance walls_clearance(const Walls *w, Vec3 x) {
    Clearance c = {{{WALLS_NEAR, {0, 0, 0}, 0}, 1, {0, 0, 0}}, 0, WALLS_NEAR};
    for (int n = 0; n < w->cut_cells.count; n++) {
        if (!motion_is_near(w, n, x, x, WALLS_NEAR))
            continue;
        const GridShape shape = AT_AS(ShapeMotion, w->cut_cells.motions, n).after;
        const FineSurface s = fine_surface(&shape, x);
        c.others = real_min(c.others, real_max(s.near.distance, c.nearest.near.distance));
        if (s.near.distance < c.nearest.near.distance) {
            c.nearest = s;
            c.obstacle = n;
        }
    }
    return c;
}

/* Of the piece of an obstacle that is at x, m/s. */
SUBROUTINE Vec3 walls_velocity(const Walls *w, int obstacle, Vec3 x) {
    const GridShape shape = AT_AS(ShapeMotion, w->cut_cells.motions, obstacle).after;
    return shape_velocity(&shape, x);
}

#endif
