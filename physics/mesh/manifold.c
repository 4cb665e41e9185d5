#include "physics/mesh/manifold.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "physics/mesh/duplicate_polygons.h"
#include "physics/mesh/flap_faces.h"
#include "physics/mesh/flap_regions.h"

/* One repair may reveal another defect, so they are repeated. The limit bounds the time for a badly
 * broken mesh. */
enum { MAX_ROUNDS = 16 };

static int64_t count_marked(const Mesh *mesh, const bool *is_marked) {
    int64_t count = 0;
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        count += is_marked[t];
    return count;
}

static bool drop(Mesh *mesh, const bool *is_marked, WispError *error) {
    (void)error;
    int64_t kept = 0;
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        if (!is_marked[t])
            memmove(mesh->triangles[kept++], mesh->triangles[t], sizeof *mesh->triangles);
    mesh->triangle_count = kept;
    return true;
}

/* The marked triangles share one new copy of each vertex that they use. */
static bool detach(Mesh *mesh, const bool *is_marked, WispError *error) {
    int32_t *const copies = error_calloc(error, mesh->vertex_count, sizeof *copies);
    Mesh enlarged = {0};
    const bool ok = copies && mesh_copy(&enlarged, mesh, 3 * count_marked(mesh, is_marked), error);
    for (int64_t t = 0; ok && t < enlarged.triangle_count; t++)
        for (int c = 0; is_marked[t] && c < 3; c++) {
            const int32_t v = enlarged.triangles[t][c];
            if (!copies[v]) {
                copies[v] = (int32_t)enlarged.vertex_count++;
                memcpy(enlarged.vertices[copies[v]], enlarged.vertices[v],
                       sizeof *enlarged.vertices);
            }
            enlarged.triangles[t][c] = copies[v];
        }
    free(copies);
    mesh_free(mesh);
    *mesh = enlarged;
    return ok;
}

/* Regions are tried before single faces, because detaching a whole flap restores a hole's
 * outline. */
static const struct {
    bool (*mark)(const Mesh *, Edge *, bool *, WispError *);
    bool (*apply)(Mesh *, const bool *, WispError *);
} repairs[] = {
    {mark_duplicate_polygons, drop},
    {mark_flap_regions, detach},
    {mark_flap_faces, detach},
};

/* Applies the first repair that finds anything. */
static bool repair_once(Mesh *mesh, bool *has_changed, WispError *error) {
    Edge *const edges = edges_list(mesh, error);
    bool *const is_marked = error_calloc(error, mesh->triangle_count, sizeof *is_marked);
    bool ok = edges && is_marked;
    *has_changed = false;
    for (int k = 0; ok && !*has_changed && k < COUNT_OF(repairs); k++) {
        ok = repairs[k].mark(mesh, edges, is_marked, error);
        *has_changed = ok && count_marked(mesh, is_marked) > 0;
        if (*has_changed)
            ok = repairs[k].apply(mesh, is_marked, error);
    }
    free(edges);
    free(is_marked);
    return ok;
}

bool mesh_resolve_nonmanifold_edges(Mesh *mesh, WispError *error) {
    bool has_changed = true;
    for (int round = 0; has_changed && round < MAX_ROUNDS; round++)
        if (!repair_once(mesh, &has_changed, error))
            return false;
    return true;
}
