/* A shape at one moment, as a signed distance. For kernels and host. Lengths are in cells, from
 * the box's lowest corner. */
#ifndef WISP_PHYSICS_OBSTACLES_SHAPES_H
#define WISP_PHYSICS_OBSTACLES_SHAPES_H

#include "engine/vec3.h"
#include "engine/view.h"
#include "physics/scene_enums.h"

typedef struct {
    int kind; /* ShapeKind */
    int is_2d;
    /* At rest: a sphere's centre, a box's corners, a cylinder's ends, or the first sample. */
    Vec3 p, q;
    Real radius;
    Real hollow;  /* the thickness of its shell, or 0 if it is solid */
    View samples; /* of a formula or a mesh, the distance and the normal; see brick_map.h */
    View bricks;  /* int: where each brick's samples are */
    int counts[3];
    Real fineness; /* samples to a cell; 1 for an obstacle */

    Vec3 pivot, place; /* the centre of rotation, at rest and now */
    Vec3 axes[3];      /* where the three axes point now */
    Vec3 velocity;     /* of that centre, m/s */
    Vec3 spin;         /* the angular velocity times a cell, m/s */
} GridShape;

/* An obstacle before and after a step. If it is still, the two are the same. */
typedef struct {
    GridShape before, after;
    Vec3 low, high; /* a box that holds it after the step */
    Real travel;    /* the most cells that any part of it goes */
    int moves;
    int obstacle; /* its index in the scene */
} ShapeMotion;

INLINE int point_is_within(Vec3 x, Vec3 low, Vec3 high) {
    return x.x >= low.x && x.y >= low.y && x.z >= low.z && x.x <= high.x && x.y <= high.y &&
           x.z <= high.z;
}

/* The nearest piece of surface, as a plane. */
typedef struct {
    Real distance; /* negative inside */
    Vec3 normal;   /* outward */
    int is_inner;  /* whether it faces a hollow shape's cavity */
} Surface;

INLINE Surface surface_of(Real distance, Vec3 normal) {
    const Surface s = {distance, normal, 0};
    return s;
}

/* How far a surface has moved outward. At an edge the two may be different faces, which says
 * nothing. */
INLINE Real surface_advance(Surface earlier, Surface now) {
    return vec3_dot(earlier.normal, now.normal) > (Real)0.8 ? earlier.distance - now.distance : 0;
}

/* Of a sphere, seen from the offset `away` from its centre. `any` is the normal at the centre. */
INLINE Surface surface_around(Vec3 away, Real radius, Vec3 any) {
    const Real length = vec3_length(away);
    return surface_of(length - radius, length > 0 ? vec3_scaled(away, 1 / length) : any);
}

/* Of the intersection of two shapes whose surfaces meet at right angles. */
INLINE Surface surface_cornered(Surface s, Surface t) {
    if (s.distance <= 0 || t.distance <= 0)
        return s.distance >= t.distance ? s : t;
    return surface_around(vec3_moved(vec3_scaled(s.normal, s.distance), t.normal, t.distance), 0,
                          s.normal);
}

/* Of all that lies between the planes across `axis` through p and q. */
INLINE Surface surface_of_slab(const GridShape *s, Vec3 x, Vec3 axis) {
    const Real below = vec3_dot(vec3_minus(s->p, x), axis),
               above = vec3_dot(vec3_minus(x, s->q), axis);
    return surface_of(real_max(below, above), vec3_scaled(axis, below > above ? -1 : 1));
}

INLINE Surface surface_of_box(const GridShape *s, Vec3 x) {
    const Surface flat =
        surface_cornered(surface_of_slab(s, x, vec3_unit(0)), surface_of_slab(s, x, vec3_unit(1)));
    return s->is_2d ? flat : surface_cornered(flat, surface_of_slab(s, x, vec3_unit(2)));
}

INLINE Surface surface_of_cylinder(const GridShape *s, Vec3 x) {
    const Vec3 axis = surface_around(vec3_minus(s->q, s->p), 0, vec3_unit(0)).normal;
    const Vec3 d = vec3_minus(x, s->p), across = vec3_moved(d, axis, -vec3_dot(d, axis));
    const Vec3 any = surface_around(vec3_of(-axis.y, axis.x, 0), 0, vec3_unit(0)).normal;
    return surface_cornered(surface_around(across, s->radius, any), surface_of_slab(s, x, axis));
}

/* The node that is nearest to d, which is counted from the first node. */
INLINE Vec3 samples_node(const GridShape *s, Vec3 d) {
    return vec3_of(real_clamp(real_floor(d.x + (Real)0.5), 0, (Real)(s->counts[0] - 1)),
                   real_clamp(real_floor(d.y + (Real)0.5), 0, (Real)(s->counts[1] - 1)),
                   real_clamp(real_floor(d.z + (Real)0.5), 0, (Real)(s->counts[2] - 1)));
}

enum { BRICK_SIDE = 8 }; /* nodes, along each axis of the grid */

/* The number of a node's sample. */
INLINE Int64 samples_place(const GridShape *s, Vec3 node) {
    const unsigned side = BRICK_SIDE, i = (unsigned)node.x, j = (unsigned)node.y,
                   k = (unsigned)node.z;
    const unsigned ni = ((unsigned)s->counts[0] + side - 1) / side,
                   nj = ((unsigned)s->counts[1] + side - 1) / side;
    const Int64 brick = AT_AS(int, s->bricks, i / side + ni * (j / side + nj * (k / side)));
    return brick * (s->is_2d ? 1 : side) * side * side +
           (i % side + side * (j % side + side * (k % side)));
}

/* The distance of d from the plane that one node holds. */
INLINE Surface surface_of_node(const GridShape *s, Vec3 node, Vec3 d) {
    const Int64 n = 4 * samples_place(s, node);
    const Vec3 normal =
        vec3_of(AT(s->samples, n + 1), AT(s->samples, n + 2), AT(s->samples, n + 3));
    return surface_of(AT(s->samples, n) + vec3_dot(normal, vec3_minus(d, node)), normal);
}

/* The plane of the nearest sample. Interpolating between samples would lose a thin sheet. */
INLINE Surface surface_of_samples(const GridShape *s, Vec3 x) {
    const Vec3 d = vec3_scaled(vec3_minus(x, s->p), s->fineness);
    const Surface plane = surface_of_node(s, samples_node(s, d), d);
    return surface_of(plane.distance / s->fineness, plane.normal);
}

INLINE Vec3 shape_turned(const GridShape *s, Vec3 v) {
    return vec3_moved(vec3_moved(vec3_scaled(s->axes[0], v.x), s->axes[1], v.y), s->axes[2], v.z);
}

/* Where the piece of the shape that is now at x lies at rest, and the reverse. */
INLINE Vec3 shape_to_rest(const GridShape *s, Vec3 x) {
    const Vec3 d = vec3_minus(x, s->place);
    return vec3_plus(s->pivot, vec3_of(vec3_dot(d, s->axes[0]), vec3_dot(d, s->axes[1]),
                                       vec3_dot(d, s->axes[2])));
}

INLINE Vec3 shape_from_rest(const GridShape *s, Vec3 x) {
    return vec3_plus(s->place, shape_turned(s, vec3_minus(x, s->pivot)));
}

/* Shapes are grown by this many cells, so that a point on a surface is inside despite rounding. */
#define SHAPE_GROWTH ((Real)2e-4)

INLINE int shape_has_samples(const GridShape *s) {
    return s->kind == SHAPE_SDF || s->kind == SHAPE_MESH;
}

/* Of the solid shape at rest. */
INLINE Surface surface_at_rest(const GridShape *s, Vec3 x) {
    return s->kind == SHAPE_SPHERE ? surface_around(vec3_minus(x, s->p), s->radius, vec3_unit(0))
           : s->kind == SHAPE_BOX  ? surface_of_box(s, x)
           : s->kind == SHAPE_CYLINDER ? surface_of_cylinder(s, x)
                                       : surface_of_samples(s, x);
}

/* Turns a surface at rest into that of the shape as it is now: hollowed, grown and rotated. */
INLINE Surface surface_placed(const GridShape *s, Surface near) {
    near.is_inner = s->hollow > 0 && near.distance < -s->hollow / 2;
    near.distance = (near.is_inner ? -s->hollow - near.distance : near.distance) - SHAPE_GROWTH;
    near.normal = vec3_scaled(shape_turned(s, near.normal), near.is_inner ? -1 : 1);
    return near;
}

INLINE Surface shape_surface(const GridShape *s, Vec3 now) {
    return surface_placed(s, surface_at_rest(s, shape_to_rest(s, now)));
}

INLINE Vec3 shape_velocity(const GridShape *s, Vec3 x) {
    return vec3_plus(s->velocity, vec3_cross(s->spin, vec3_minus(x, s->place)));
}

/* The cosine below which two normals belong to the two faces of one wall. */
#define WALL_OPPOSED ((Real)-0.3)

#define HALF_DIAGONAL ((Real)0.87) /* of a cell */

/* Whether the two are the faces of one wall, or of one gap. */
INLINE int surfaces_are_opposed(Surface s, Surface t) {
    return s.is_inner != t.is_inner || vec3_dot(s.normal, t.normal) < WALL_OPPOSED;
}

/* (x³ − (x − m)³)/3m, where a cube counts only if it is positive. */
INLINE Real cube_difference(Real x, Real m) {
    return x <= 0 ? 0 : x < m ? x * x * x / (3 * m) : x * (x - m) + m * m / 3;
}

/* The share of a box that lies outside a plane, given the plane as seen from the box's centre.
 * Scardovelli and Zaleski, J. Comput. Phys. 164 (2000). */
INLINE Real share_outside(Surface s, Vec3 size) {
    const Real x = real_abs(s.normal.x * size.x), y = real_abs(s.normal.y * size.y),
               z = real_abs(s.normal.z * size.z);
    const Real least = real_min(x, real_min(y, z)), most = real_max(x, real_max(y, z)),
               middle = real_max(real_min(x, y), real_min(real_max(x, y), z));
    const Real depth = real_abs(s.distance), corner = (x + y + z) / 2 - depth;
    Real far_side = 0;
    if (corner > 0)
        far_side = corner >= least + middle
                       ? (Real)0.5 - depth / most
                       : (cube_difference(corner, least) - cube_difference(corner - middle, least) -
                          cube_difference(corner - most, least)) /
                             (2 * middle * most);
    return s.distance > 0 ? 1 - far_side : far_side;
}

/* The centre of piece n, when a box is cut into `cuts` pieces of this size along each axis. */
INLINE Vec3 piece_center(Vec3 low, Vec3 size, int cuts, int n) {
    const int i = n % cuts, j = n / cuts % cuts, k = n / cuts / cuts;
    return vec3_of(low.x + ((Real)i + (Real)0.5) * size.x, low.y + ((Real)j + (Real)0.5) * size.y,
                   low.z + ((Real)k + (Real)0.5) * size.z);
}

#endif
