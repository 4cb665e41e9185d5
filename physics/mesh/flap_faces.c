#include "physics/mesh/flap_faces.h"

#include <stdlib.h>

#include "physics/mesh/union_find.h"

typedef struct {
    const Mesh *mesh;
    int32_t *sides; /* union-find of sides; a patch's two sets are 2t and 2t + 1 of its lowest t */
    bool *is_flap;
} Orientation;

static int32_t patch_of(const Orientation *o, const Edge *use) {
    return union_find_root(o->sides, 2 * use->triangle) / 2;
}

/* Whether the triangles would run along their edge in the same direction, if their patch were
 * oriented. They cannot then continue each other. */
static bool conflict(const Orientation *o, const Edge *a, const Edge *b) {
    return union_find_root(o->sides, side_ahead(a)) == union_find_root(o->sides, side_ahead(b));
}

static void join_manifold_edge(const Orientation *o, const Edge *a, const Edge *b) {
    if (o->is_flap[a->triangle] || o->is_flap[b->triangle])
        return;
    if (conflict(o, a, b)) {
        const bool is_smaller = length(triangle_area(o->mesh, a->triangle)) <
                                length(triangle_area(o->mesh, b->triangle));
        o->is_flap[(is_smaller ? a : b)->triangle] = true;
        return;
    }
    union_find_merge(o->sides, side_ahead(a), side_behind(b));
    union_find_merge(o->sides, side_behind(a), side_ahead(b));
}

/* Returns whether the orientations alternate around the edge, as they do where a solid touches
 * itself. */
static bool alternates(const Orientation *o, Edge *uses, int count) {
    edges_sort_by_angle(o->mesh, uses, count);
    for (int i = 0; i < count; i++)
        if (conflict(o, &uses[i], &uses[(i + 1) % count]))
            return false;
    return true;
}

/* Of one patch's triangles at an edge, keeps the two that continue each other most smoothly. */
static void keep_straightest_pair(const Orientation *o, const Edge *uses, int count) {
    const Edge *kept[2] = {uses, uses};
    double least = HUGE_VAL;
    for (const Edge *a = uses; a < uses + count; a++)
        for (const Edge *b = uses; b < a; b++) {
            const double cosine = edge_cosine(o->mesh, a, b);
            if (!conflict(o, a, b) && cosine < least) {
                least = cosine;
                kept[0] = a;
                kept[1] = b;
            }
        }
    for (const Edge *e = uses; e < uses + count; e++)
        o->is_flap[e->triangle] |= e != kept[0] && e != kept[1];
}

static void resolve_branching(const Orientation *o, Edge *uses, int count) {
    for (Edge *e = uses; e < uses + count; e++)
        e->key = o->is_flap[e->triangle] ? -1 : patch_of(o, e);
    edges_sort_by_key(uses, count);
    for (int first = 0, size; first < count; first += size) {
        size = edges_count_equal_keys(uses + first, uses + count);
        if (size > 1 && uses[first].key >= 0 && !alternates(o, uses + first, size))
            keep_straightest_pair(o, uses + first, size);
    }
}

/* A non-orientable patch is cut at the edges that are joined last. So edges that span a strip from
 * border to border come last, which keeps the cut short, and creases come after smooth edges. */
static void join_manifold_edges(const Orientation *o, Edge *edges, const Edge *end,
                                bool *is_on_border) {
    int count;
    for (const Edge *e = edges; e < end; e += count)
        if ((count = edges_count_uses(e, end)) != 2)
            is_on_border[e->low] = is_on_border[e->high] = true;
    for (Edge *e = edges; e < end; e += count)
        e->key =
            (count = edges_count_uses(e, end)) != 2
                ? -1
                : 2 * (is_on_border[e->low] && is_on_border[e->high]) + edge_is_crease(o->mesh, e);
    for (int turn = 0; turn < 4; turn++)
        for (const Edge *e = edges; e < end; e += edges_count_uses(e, end))
            if (e->key == turn)
                join_manifold_edge(o, e, e + 1);
}

bool mark_flap_faces(const Mesh *mesh, Edge *edges, bool *is_flap, WispError *error) {
    Orientation o = {mesh, .sides = union_find_create(2 * mesh->triangle_count, error)};
    o.is_flap = is_flap;
    bool *const is_on_border = error_calloc(error, mesh->vertex_count, sizeof *is_on_border);
    const bool ok = o.sides && is_on_border;
    const Edge *const end = edges + 3 * mesh->triangle_count;
    if (ok)
        join_manifold_edges(&o, edges, end, is_on_border);
    int count;
    for (Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) > 2)
            resolve_branching(&o, e, count);
    free(o.sides);
    free(is_on_border);
    return ok;
}
