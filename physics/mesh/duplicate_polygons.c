#include "physics/mesh/duplicate_polygons.h"

#include <stdlib.h>

#include "physics/mesh/bvh.h"
#include "physics/mesh/union_find.h"

/* A set of triangles joined by manifold edges, stored at the index of its lowest triangle. */
typedef struct {
    double area;
    Vector3 centroid;
    bool is_duplicate;
} Patch;

static void add_triangle(Patch *patch, const Mesh *mesh, int32_t t) {
    const Face f = {
        .corner = {corner_of(mesh, t, 0), corner_of(mesh, t, 1), corner_of(mesh, t, 2)}};
    const double area = face_area(&f);
    patch->area += area;
    if (area > 0)
        patch->centroid = between(patch->centroid, face_centroid(&f), area / patch->area);
}

static bool coincide(const Patch *a, const Patch *b) {
    return a != b && !a->is_duplicate && !b->is_duplicate &&
           fabs(a->area - b->area) < CONTACT_TOLERANCE * a->area &&
           length(minus(a->centroid, b->centroid)) < CONTACT_TOLERANCE;
}

static void compare_at_edge(const Mesh *mesh, int32_t *sets, Patch *patches, const Edge *uses,
                            int count) {
    for (const Edge *a = uses; a < uses + count; a++)
        for (const Edge *b = uses; b < a; b++) {
            Patch *const patch = &patches[union_find_root(sets, a->triangle)];
            if (coincide(patch, &patches[union_find_root(sets, b->triangle)]) &&
                edge_cosine(mesh, a, b) > 1 - CONTACT_TOLERANCE)
                patch->is_duplicate = true;
        }
}

bool mark_duplicate_polygons(const Mesh *mesh, Edge *edges, bool *is_duplicate, WispError *error) {
    int32_t *const sets = union_find_create(mesh->triangle_count, error);
    Patch *const patches = error_calloc(error, mesh->triangle_count, sizeof *patches);
    const bool ok = sets && patches;
    const Edge *const end = edges + 3 * mesh->triangle_count;
    int count;
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) == 2)
            union_find_merge(sets, e[0].triangle, e[1].triangle);
    for (int32_t t = 0; ok && t < mesh->triangle_count; t++)
        add_triangle(&patches[union_find_root(sets, t)], mesh, t);
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) > 2)
            compare_at_edge(mesh, sets, patches, e, count);
    for (int32_t t = 0; ok && t < mesh->triangle_count; t++)
        is_duplicate[t] = patches[union_find_root(sets, t)].is_duplicate;
    free(sets);
    free(patches);
    return ok;
}
