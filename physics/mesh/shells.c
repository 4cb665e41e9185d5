#include "physics/mesh/shells.h"

#include <stdlib.h>

#include "physics/mesh/union_find.h"

/* Joins the sides that face each other, of triangles listed anticlockwise around their edge. */
static void join_around(Shells *s, const Edge *uses, int count) {
    for (int i = 0; i < count; i++) {
        const Edge *const a = &uses[i], *const b = &uses[(i + 1) % count];
        union_find_merge(s->shell, side_ahead(a), side_behind(b));
        union_find_merge(s->part, a->triangle, b->triangle);
    }
}

/* At a non-manifold edge, joins each pair of triangles that already belong to the same part, as
 * where two boxes share an edge. The key holds the part. Moves the remaining uses to the front, and
 * returns their number. */
static int join_pairs(Shells *s, Edge *uses, int count) {
    edges_sort_by_key(uses, count);
    int left = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        end += edges_count_equal_keys(uses + first, uses + count);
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
        if ((count = edges_count_uses(e, end)) == 2)
            join_around(s, e, 2);
    for (Edge *e = edges; e < end; e++)
        e->key = union_find_root(s->part, e->triangle);
    for (Edge *e = edges; e < end; e += count) {
        count = edges_count_uses(e, end);
        const int left = count == 2 ? 0 : join_pairs(s, e, count);
        if (left > 2)
            edges_sort_by_angle(mesh, e, left);
        if (left == 1)
            edges[s->boundary_count++] = *e;
        else
            join_around(s, e, left);
    }
}

/* An open surface has two shells until they are joined around its boundary edges. Those edges are
 * first directed as if every triangle faced the lower-numbered shell. */
static void join_boundaries(Shells *s) {
    for (Edge *e = s->boundary_edges; e < s->boundary_edges + s->boundary_count; e++)
        e->rises =
            union_find_root(s->shell, side_ahead(e)) < union_find_root(s->shell, side_behind(e));
    for (const Edge *e = s->boundary_edges; e < s->boundary_edges + s->boundary_count; e++)
        join_around(s, e, 1);
}

bool shells_find(Shells *s, const Mesh *mesh, WispError *error) {
    const int32_t count = (int32_t)mesh->triangle_count;
    *s = (Shells){.part = union_find_create(count, error),
                  .shell = union_find_create(2 * count, error),
                  .boundary_edges = edges_list(mesh, error)};
    if (!s->part || !s->shell || !s->boundary_edges)
        return false;
    join_all(s, mesh, s->boundary_edges, s->boundary_edges + 3 * count);
    join_boundaries(s);
    for (int32_t side = 0; side < 2 * count; side++) {
        s->shell[side] = union_find_root(s->shell, side);
        s->part[side / 2] = union_find_root(s->part, side / 2);
    }
    return true;
}

void shells_free(Shells *s) {
    free(s->part);
    free(s->shell);
    free(s->boundary_edges);
}
