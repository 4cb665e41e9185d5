#include "physics/mesh/triangulation.h"

#include <string.h>

#include "physics/mesh/triangle.h"

/* The polygon's remaining corners. Seen from `up`, they run anticlockwise. */
typedef struct {
    const Mesh *mesh;
    Vector3 up;
    int32_t count, *vertices;
} Ring;

static int32_t vertex_at(const Ring *r, int32_t i) {
    return r->vertices[i % r->count];
}

static Vector3 point_at(const Ring *r, int32_t i) {
    return vector3_of(r->mesh->vertices[vertex_at(r, i)]);
}

static double turn(const Ring *r, Vector3 a, Vector3 b, Vector3 c) {
    return dot(area_vector(a, b, c), r->up);
}

static bool same(Vector3 a, Vector3 b) {
    return a.x[0] == b.x[0] && a.x[1] == b.x[1] && a.x[2] == b.x[2];
}

/* Returns whether corners i to i + 2 turn left and contain no other corner. A corner may occur
 * twice, where a bridge edge leads to a hole in the polygon. */
static bool is_ear(const Ring *r, int32_t i) {
    const Vector3 a = point_at(r, i), b = point_at(r, i + 1), c = point_at(r, i + 2);
    if (!(turn(r, a, b, c) > 0))
        return same(a, b) || same(b, c) || same(c, a);
    const double slack = -1e-12 * turn(r, a, b, c);
    for (int32_t j = i + 3; j < i + r->count; j++) {
        const Vector3 p = point_at(r, j);
        if (turn(r, c, a, p) >= slack && turn(r, a, b, p) >= slack && turn(r, b, c, p) >= slack &&
            !same(p, a) && !same(p, b) && !same(p, c))
            return false;
    }
    return true;
}

/* If a whole round finds no ear, the remaining corners are clipped regardless, and this returns
 * false. */
static bool clip_ears(Ring *r, int32_t (*triangles)[3]) {
    bool self_intersects = false;
    for (int32_t i = 0, misses = 0; r->count >= 3; i = (i + 1) % r->count) {
        if (!self_intersects && r->count > 3 && !is_ear(r, i)) {
            self_intersects = ++misses > r->count;
            continue;
        }
        for (int c = 0; c < 3; c++)
            (*triangles)[c] = vertex_at(r, i + c);
        triangles++;
        const int32_t tip = (i + 1) % r->count--;
        memmove(r->vertices + tip, r->vertices + tip + 1, (r->count - tip) * sizeof *r->vertices);
        misses = 0;
    }
    return !self_intersects;
}

PolygonResult polygon_triangulate(Mesh *mesh, int64_t first, int32_t corners) {
    int32_t vertices[POLYGON_MAX_CONCAVE_CORNERS];
    Ring r = {mesh, .count = corners, .vertices = vertices};
    for (int32_t i = 0; i < corners - 2; i++)
        r.up = along(r.up, 1, triangle_area(mesh, first + i));
    bool folds = false;
    for (int32_t i = 0; i < corners - 2; i++)
        folds |= dot(triangle_area(mesh, first + i), r.up) < -1e-12 * dot(r.up, r.up);
    if (!folds)
        return POLYGON_DONE;
    if (corners > POLYGON_MAX_CONCAVE_CORNERS)
        return POLYGON_TOO_LARGE;
    for (int32_t i = 0; i < corners; i++)
        vertices[i] = i < 2 ? mesh->triangles[first][i] : mesh->triangles[first + i - 2][2];
    return clip_ears(&r, mesh->triangles + first) ? POLYGON_DONE : POLYGON_SELF_INTERSECTING;
}
