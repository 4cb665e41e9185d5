#include "physics/mesh/nearest_point.h"

static Vector3 offset_from_edge(const Face *f, int c, Vector3 p) {
    const Vector3 edge = face_edge(f, c), offset = minus(p, f->corner[c]);
    return along(offset, -lesser(1, greater(0, dot(offset, edge) / dot(edge, edge))), edge);
}

/* The closest point is on an edge that p lies outside of, or else is p's projection onto the
 * plane. */
static Vector3 offset_from_face(const Face *f, Vector3 p) {
    Vector3 best = times(face_plane_distance(f, p), f->normal);
    double least = HUGE_VAL;
    for (int c = 0; c < 3; c++)
        if (dot(cross(face_edge(f, c), f->normal), minus(p, f->corner[c])) >= 0) {
            const Vector3 offset = offset_from_edge(f, c, p);
            if (dot(offset, offset) < least) {
                least = dot(offset, offset);
                best = offset;
            }
        }
    return best;
}

static double squared_gap(const BvhNode *b, Vector3 p) {
    const Vector3 q = bvh_node_coordinates(b, p);
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        const double gap = q.x[a] - lesser(b->box.high.x[a], greater(b->box.low.x[a], q.x[a]));
        sum += gap * gap;
    }
    return sum;
}

static void consider(NearestPoint *best, const Face *f, Vector3 p) {
    const double limit = best->distance + ROUNDING;
    if (fabs(face_plane_distance(f, p)) > limit)
        return;
    const Vector3 offset = offset_from_face(f, p);
    if (dot(offset, offset) > limit * limit)
        return;
    const double distance = length(offset);
    if (distance < best->distance - ROUNDING ||
        dot(offset, TIE_BREAKER) > dot(best->offset, TIE_BREAKER))
        best->offset = offset;
    best->distance = lesser(best->distance, distance);
}

static void descend(NearestPoint *best, const Bvh *surface, const BvhNode *b, Vector3 p) {
    for (int32_t i = b->first; i < b->first + b->count; i++)
        consider(best, &surface->list[i], p);
    if (b->count > 0)
        return;
    const BvhNode *const children = &surface->nodes[b->first];
    const double gaps[2] = {squared_gap(&children[0], p), squared_gap(&children[1], p)};
    for (int turn = 0, h = gaps[1] < gaps[0]; turn < 2; turn++, h = !h)
        if (gaps[h] <= (best->distance + ROUNDING) * (best->distance + ROUNDING))
            descend(best, surface, &children[h], p);
}

NearestPoint nearest_point(const Bvh *surface, Vector3 p, double reach) {
    NearestPoint best = {.distance = reach};
    if (surface->count > 0)
        descend(&best, surface, surface->nodes, p);
    return best;
}

enum { MAX_PLANES = 256 };

/* Sums the distinct normals of the faces around a point. */
typedef struct {
    Vector3 p;
    double slack;
    Vector3 sum, fallback; /* the fallback is used if the normals cancel, as where solids meet */
    int count;
    Vector3 normals[MAX_PLANES];
} NormalSum;

/* A face hardly wider than the slack has a normal that is dominated by round-off. */
static bool is_sliver(const Face *f, double slack) {
    return face_area(f) < slack * (length(face_edge(f, 0)) + length(face_edge(f, 1)));
}

static bool add_plane(const Face *f, void *context) {
    NormalSum *const c = context;
    if (length(offset_from_face(f, c->p)) > c->slack)
        return false;
    const Vector3 normal = times(f->part || dot(f->normal, TIE_BREAKER) > 0 ? 1 : -1, f->normal);
    if (dot(normal, TIE_BREAKER) > dot(c->fallback, TIE_BREAKER))
        c->fallback = normal;
    bool counts = !is_sliver(f, c->slack);
    for (int i = 0; counts && i < c->count; i++)
        counts = length(minus(normal, c->normals[i])) > 1e-3;
    if (counts && c->count < MAX_PLANES)
        c->normals[c->count++] = normal;
    c->sum = along(c->sum, counts, normal);
    return false;
}

Vector3 nearest_normal(const Bvh *surface, Vector3 p, double slack) {
    NormalSum c = {p, slack, .fallback = times(-1, TIE_BREAKER)};
    bvh_find(surface, (Hull){&p, 1, slack}, add_plane, &c);
    return length(c.sum) > 1e-5 ? unit(c.sum) : c.fallback;
}
