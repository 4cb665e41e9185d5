#include "io/scene/containment.h"

#include <string.h>

#include "io/scene/shape_checks.h"
#include "physics/mesh/triangle.h"

enum { SAMPLES = 9, FORMULA_SAMPLES = 33, MESH_SAMPLES = 200 };

/* The centre about which a formula turns is not known here. */
static bool can_be_sampled(const Shape *s) {
    return !shape_moves(s) &&
           (s->kind != SHAPE_SDF || s->has_pivot || !quantity_is_nonzero(s->rotate.degrees));
}

/* Rodrigues's formula, about the shape's pivot. */
static Vector3 turned(const Shape *s, int dimensions, Vector3 x, double sign) {
    const double angle = sign * or_zero(s->rotate.degrees.value) * M_PI / 180;
    if (angle == 0)
        return x;
    Vector3 pivot = vector3_of(s->rotate.about), k = vector3_of(s->rotate.axis);
    if (!s->has_pivot) {
        double low[3], high[3];
        shape_bounds(s, dimensions, low, high);
        pivot = between(vector3_of(low), vector3_of(high), 0.5);
    }
    k = unit(k);
    const Vector3 r = minus(x, pivot);
    return along(along(along(pivot, cos(angle), r), sin(angle), cross(k, r)),
                 dot(k, r) * (1 - cos(angle)), k);
}

static Vector3 offset_of(const Shape *s) {
    return (Vector3){
        {or_zero(s->offset.value[0]), or_zero(s->offset.value[1]), or_zero(s->offset.value[2])}};
}

/* By the solid angle of its triangles. */
static bool mesh_holds(const Mesh *mesh, Vector3 x) {
    double angle = 0;
    for (int64_t n = 0; n < mesh->triangle_count; n++) {
        Vector3 v[3];
        for (int corner = 0; corner < 3; corner++)
            v[corner] = unit(minus(corner_of(mesh, n, corner), x));
        angle += 2 * atan2(dot(v[0], cross(v[1], v[2])),
                           1 + dot(v[0], v[1]) + dot(v[1], v[2]) + dot(v[2], v[0]));
    }
    return fabs(angle) > 3 * M_PI;
}

static bool holds_at_rest(const Shape *s, int dimensions, Vector3 x) {
    if (s->kind == SHAPE_SDF)
        return (s->sdf.formula ? s->sdf.formula->evaluate(s->sdf.formula, x.x, 0) : s->sdf.value) <=
               0;
    double low[3], high[3];
    shape_bounds(s, dimensions, low, high);
    for (int axis = 0; axis < dimensions; axis++)
        if (x.x[axis] < low[axis] || x.x[axis] > high[axis])
            return false;
    if (s->kind == SHAPE_BOX || shape_has_mesh(s))
        return s->kind == SHAPE_BOX || mesh_holds(&s->mesh, x);
    Vector3 r = minus(x, vector3_of(s->kind == SHAPE_SPHERE ? s->center : s->from));
    if (s->kind == SHAPE_CYLINDER) {
        const Vector3 axis = minus(vector3_of(s->to), vector3_of(s->from));
        const double share = dot(r, axis) / dot(axis, axis);
        if (share < 0 || share > 1)
            return false;
        r = along(r, -share, axis);
    }
    return dot(r, r) <= s->radius * s->radius;
}

static const Obstacle *obstacle_at(const Scene *scene, Vector3 x) {
    const int dimensions = scene->grid.dimensions;
    for (int n = 0; n < scene->obstacles.count; n++) {
        const Shape *s = &scene_obstacle(scene, n)->shape;
        if (can_be_sampled(s) && !(s->hollow > 0) &&
            holds_at_rest(s, dimensions, turned(s, dimensions, minus(x, offset_of(s)), -1)))
            return scene_obstacle(scene, n);
    }
    return NULL;
}

/* Sample n of a shape at rest, if that lies in it: a mesh's vertex, or a point of a lattice that
 * reaches nearly to its bounds. */
static bool sample_of(const Scene *scene, const Shape *s, int side, int n, Vector3 *x) {
    const int dimensions = scene->grid.dimensions;
    *x = (Vector3){{0}};
    if (shape_has_mesh(s)) {
        memcpy(x->x, s->mesh.vertices[n * s->mesh.vertex_count / MESH_SAMPLES],
               (size_t)dimensions * sizeof(double));
        return true;
    }
    double low[3], high[3];
    if (s->kind != SHAPE_SDF)
        shape_bounds(s, dimensions, low, high);
    for (int axis = 0; axis < dimensions; n /= side, axis++) {
        const double share = 0.001 + 0.998 * (n % side) / (side - 1);
        x->x[axis] = s->kind == SHAPE_SDF
                         ? scene->domain.origin[axis] + share * scene->domain.size[axis] -
                               offset_of(s).x[axis]
                         : low[axis] + share * (high[axis] - low[axis]);
    }
    return holds_at_rest(s, dimensions, *x);
}

const Obstacle *scene_burying_obstacle(const Scene *scene, const Shape *s) {
    const int dimensions = scene->grid.dimensions,
              side = s->kind == SHAPE_SDF ? FORMULA_SAMPLES : SAMPLES;
    const int count = shape_has_mesh(s) ? MESH_SAMPLES : (int)pow(side, dimensions);
    const Obstacle *last = NULL;
    if (scene->obstacles.count == 0 || !can_be_sampled(s) || s->soft > 0 || s->surface > 0)
        return NULL;
    for (int n = 0; n < count; n++) {
        Vector3 x;
        if (sample_of(scene, s, side, n, &x) &&
            !(last = obstacle_at(scene, along(turned(s, dimensions, x, 1), 1, offset_of(s)))))
            return NULL;
    }
    return last;
}
