#include "geometry/nearest.h"

static Point edge_of(const Face *f, int c) {
    return minus(f->corner[(c + 1) % 3], f->corner[c]);
}

static Point offset_from_edge(const Face *f, int c, Point p) {
    const Point edge = edge_of(f, c), offset = minus(p, f->corner[c]);
    return along(offset, -lesser(1, greater(0, dot(offset, edge) / dot(edge, edge))), edge);
}

/* The nearest point is on an edge that p lies beyond, or else straight below p. */
static Point offset_from_face(const Face *f, Point p) {
    Point best = times(face_height(f, p), f->normal);
    double least = HUGE_VAL;
    for (int c = 0; c < 3; c++)
        if (dot(cross(edge_of(f, c), f->normal), minus(p, f->corner[c])) >= 0) {
            const Point offset = offset_from_edge(f, c, p);
            if (dot(offset, offset) < least) {
                least = dot(offset, offset);
                best = offset;
            }
        }
    return best;
}

static double squared_gap(const Bounds *box, Point p) {
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        const double gap = p.x[a] - lesser(box->high.x[a], greater(box->low.x[a], p.x[a]));
        sum += gap * gap;
    }
    return sum;
}

static void consider(Nearest *best, const Face *f, Point p) {
    const double limit = best->distance + ROUNDING;
    if (fabs(face_height(f, p)) > limit)
        return;
    const Point offset = offset_from_face(f, p);
    if (dot(offset, offset) > limit * limit)
        return;
    const double distance = length(offset);
    if (distance < best->distance - ROUNDING || dot(offset, ASKEW) > dot(best->offset, ASKEW))
        best->offset = offset;
    best->distance = lesser(best->distance, distance);
}

static void descend(Nearest *best, const Faces *skin, const Branch *b, Point p) {
    for (int32_t i = b->first; i < b->first + b->count; i++)
        consider(best, &skin->list[i], p);
    if (b->count > 0)
        return;
    const Branch *const halves = &skin->tree[b->first];
    const double gaps[2] = {squared_gap(&halves[0].box, p), squared_gap(&halves[1].box, p)};
    for (int turn = 0, h = gaps[1] < gaps[0]; turn < 2; turn++, h = !h)
        if (gaps[h] <= (best->distance + ROUNDING) * (best->distance + ROUNDING))
            descend(best, skin, &halves[h], p);
}

Nearest nearest_find(const Faces *skin, Point p, double reach) {
    Nearest best = {.distance = reach};
    if (skin->count > 0)
        descend(&best, skin, skin->tree, p);
    return best;
}

typedef struct {
    Point p;
    double slack;
    Point sum, favourite; /* the latter is for faces that cancel, as where two solids meet */
} Contact;

/* How much of a full turn around the point the face covers. */
static double angle_at(const Face *f, Point p, double slack) {
    int near = 0, other = 0;
    for (int c = 0; c < 3; c++)
        if (length(offset_from_edge(f, c, p)) <= slack)
            near++;
        else
            other = c;
    if (near != 2)
        return near == 0 ? 2 * M_PI : near == 1 ? M_PI : 0;
    const Point in = edge_of(f, (other + 1) % 3), out = edge_of(f, (other + 2) % 3);
    return atan2(length(cross(in, out)), -dot(in, out));
}

static bool add_normal(const Face *f, void *context) {
    Contact *const c = context;
    if (length(offset_from_face(f, c->p)) <= c->slack) {
        const Point normal = times(f->part || dot(f->normal, ASKEW) > 0 ? 1 : -1, f->normal);
        c->sum = along(c->sum, angle_at(f, c->p, c->slack), normal);
        if (dot(normal, ASKEW) > dot(c->favourite, ASKEW))
            c->favourite = normal;
    }
    return false;
}

Point nearest_normal(const Faces *skin, Point p, double slack) {
    Contact c = {p, slack, .favourite = times(-1, ASKEW)};
    const Bounds box = bounds_with(NO_BOUNDS, &p, 1, slack);
    faces_find(skin, &box, add_normal, &c);
    return length(c.sum) > 1e-5 ? unit(c.sum) : c.favourite;
}
