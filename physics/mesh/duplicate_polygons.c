#include "physics/mesh/duplicate_polygons.h"

#include <stdlib.h>

#include "physics/mesh/bvh.h"
#include "physics/mesh/union_find.h"

/* A set of triangles joined by manifold edges, kept under the lowest of them. */
typedef struct {
    double area;
    Vector3 centroid;
    bool is_repeat;
} Patch;

static void add_triangle(Patch *patch, const Mesh *mesh, int32_t t) {
    const Face f = {
        .corner = {corner_of(mesh, t, 0), corner_of(mesh, t, 1), corner_of(mesh, t, 2)}};
    const double area = face_area(&f);
    patch->area += area;
    if (area > 0)
        patch->centroid = between(patch->centroid, face_middle(&f), area / patch->area);
}

static bool coincide(const Patch *a, const Patch *b) {
    return a != b && !a->is_repeat && !b->is_repeat && fabs(a->area - b->area) < TOUCH * a->area &&
           length(minus(a->centroid, b->centroid)) < TOUCH;
}

static void compare_at_edge(const Mesh *mesh, int32_t *sets, Patch *patches, const Edge *uses,
                            int count) {
    for (const Edge *a = uses; a < uses + count; a++)
        for (const Edge *b = uses; b < a; b++) {
            Patch *const patch = &patches[set_of(sets, a->triangle)];
            if (coincide(patch, &patches[set_of(sets, b->triangle)]) &&
                edge_cosine(mesh, a, b) > 1 - TOUCH)
                patch->is_repeat = true;
        }
}

bool mark_repeated_patches(const Mesh *mesh, Edge *edges, bool *is_repeat, WispError *error) {
    int32_t *const sets = sets_make(mesh->triangle_count, error);
    Patch *const patches = error_calloc(error, mesh->triangle_count, sizeof *patches);
    const bool ok = sets && patches;
    const Edge *const end = edges + 3 * mesh->triangle_count;
    int count;
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_alike(e, end)) == 2)
            sets_unite(sets, e[0].triangle, e[1].triangle);
    for (int32_t t = 0; ok && t < mesh->triangle_count; t++)
        add_triangle(&patches[set_of(sets, t)], mesh, t);
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_alike(e, end)) > 2)
            compare_at_edge(mesh, sets, patches, e, count);
    for (int32_t t = 0; ok && t < mesh->triangle_count; t++)
        is_repeat[t] = patches[set_of(sets, t)].is_repeat;
    free(sets);
    free(patches);
    return ok;
}
