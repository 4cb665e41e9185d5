#include "geometry/shells.h"

#include <stdlib.h>

/* Disjoint sets, each named by its lowest member. */
static int32_t set_of(int32_t *sets, int32_t member) {
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

static void unite(int32_t *sets, int32_t a, int32_t b) {
    a = set_of(sets, a);
    b = set_of(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

/* Joins the sides that face each other, of triangles listed anticlockwise around their edge. */
static void join_around(Shells *s, const Edge *uses, int count) {
    for (int i = 0; i < count; i++) {
        const Edge *const a = &uses[i], *const b = &uses[(i + 1) % count];
        unite(s->shell, 2 * a->triangle + !a->rises, 2 * b->triangle + b->rises);
        unite(s->part, a->triangle, b->triangle);
    }
}

static int by_key(const void *left, const void *right) {
    const Edge *const a = left, *const b = right;
    return 2 * ORDER(a->key, b->key) + ORDER(a->triangle, b->triangle);
}

static void sort_by_angle(const Mesh *mesh, Edge *uses, int count) {
    const Point low = point_of(mesh->vertices[uses->low]);
    const Point axis = unit(minus(point_of(mesh->vertices[uses->high]), low));
    const Point u = cross(axis, ASKEW), v = cross(axis, u);
    for (int i = 0; i < count; i++) {
        Point out = {{0}};
        for (int c = 0; c < 3; c++)
            out = along(out, 1, minus(corner_of(mesh, uses[i].triangle, c), low));
        uses[i].key = atan2(dot(out, v), dot(out, u));
    }
    qsort(uses, (size_t)count, sizeof *uses, by_key);
}

/* Where more than two triangles meet, two that are already of one part (their key) belong together,
 * as when two boxes share an edge. Moves the others to the front, and returns how many they are. */
static int join_pairs(Shells *s, Edge *uses, int count) {
    qsort(uses, (size_t)count, sizeof *uses, by_key);
    int left = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && uses[end].key == uses[first].key)
            end++;
        if (end - first == 2)
            join_around(s, uses + first, 2);
        else
            for (int i = first; i < end; i++)
                uses[left++] = uses[i];
    }
    return left;
}

static void join_all(Shells *s, const Mesh *mesh, Edge *edges, const Edge *end) {
    int count;
    for (Edge *e = edges; e < end; e += count)
        if ((count = edges_alike(e, end)) == 2)
            join_around(s, e, 2);
    for (Edge *e = edges; e < end; e++)
        e->key = set_of(s->part, e->triangle);
    for (Edge *e = edges; e < end; e += count) {
        count = edges_alike(e, end);
        const int left = count == 2 ? 0 : join_pairs(s, e, count);
        if (left > 2)
            sort_by_angle(mesh, e, left);
        join_around(s, e, left);
        if (left == 1)
            edges[s->rim_count++] = *e;
    }
}

bool shells_find(Shells *s, const Mesh *mesh, WispError *error) {
    const int32_t count = (int32_t)mesh->triangle_count;
    *s = (Shells){.part = error_calloc(error, count, sizeof *s->part),
                  .shell = error_calloc(error, 2 * count, sizeof *s->shell),
                  .rims = edges_list(mesh, error)};
    if (!s->part || !s->shell || !s->rims)
        return false;
    for (int32_t side = 0; side < 2 * count; side++) {
        s->shell[side] = side;
        s->part[side / 2] = side / 2;
    }
    join_all(s, mesh, s->rims, s->rims + 3 * count);
    for (int32_t side = 0; side < 2 * count; side++) {
        s->shell[side] = set_of(s->shell, side);
        s->part[side / 2] = set_of(s->part, side / 2);
    }
    return true;
}

void shells_free(Shells *s) {
    free(s->part);
    free(s->shell);
    free(s->rims);
}
