#include "physics/mesh/weld.h"

#include <stdlib.h>
#include <string.h>

#include "physics/mesh/edges.h"
#include "physics/mesh/vector3.h"

/* Vertices are sorted by their projection onto one direction, so that close ones are close in the
 * list. */
typedef struct {
    double height;
    int32_t vertex;
} SortedVertex;

static int by_height(const void *left, const void *right) {
    const SortedVertex *const a = left, *const b = right;
    return 2 * ORDER(a->height, b->height) + ORDER(a->vertex, b->vertex);
}

static int32_t earlier_match(const Mesh *mesh, const SortedVertex *sorted, int32_t i,
                             double reach) {
    const Vector3 p = vector3_of(mesh->vertices[sorted[i].vertex]);
    for (int32_t j = i - 1; j >= 0 && sorted[i].height - sorted[j].height <= reach; j--)
        if (length(minus(p, vector3_of(mesh->vertices[sorted[j].vertex]))) <= reach)
            return sorted[j].vertex;
    return sorted[i].vertex;
}

/* Merges those of the chosen vertices that are within `reach` of each other. NULL chooses all. */
static bool join_vertices(Mesh *mesh, const bool *chosen, double reach, WispError *error) {
    SortedVertex *const sorted = error_calloc(error, mesh->vertex_count, sizeof *sorted);
    int32_t *const target = error_calloc(error, mesh->vertex_count, sizeof *target);
    const bool ok = sorted && target;
    if (ok) {
        int32_t count = 0;
        for (int32_t v = 0; v < mesh->vertex_count; v++) {
            const double height = dot(vector3_of(mesh->vertices[v]), TIE_BREAKER);
            target[v] = v;
            if ((!chosen || chosen[v]) && isfinite(height))
                sorted[count++] = (SortedVertex){height, v};
        }
        qsort(sorted, (size_t)count, sizeof *sorted, by_height);
        for (int32_t i = 0; i < count; i++)
            target[sorted[i].vertex] = target[earlier_match(mesh, sorted, i, reach)];
        for (int64_t t = 0; t < mesh->triangle_count; t++)
            for (int c = 0; c < 3; c++)
                mesh->triangles[t][c] = target[mesh->triangles[t][c]];
    }
    free(sorted);
    free(target);
    return ok;
}

/* Orders triangles by their sets of vertices. Each triangle must start at its lowest vertex. */
static int set_order(const int32_t *a, const int32_t *b) {
    const int i = 1 + (a[2] < a[1]), j = 1 + (b[2] < b[1]);
    return 4 * ORDER(a[0], b[0]) + 2 * ORDER(a[i], b[j]) + ORDER(a[3 - i], b[3 - j]);
}

static int by_vertices(const void *left, const void *right) {
    const int32_t *const a = left, *const b = right;
    return 2 * set_order(a, b) + ORDER(a[1], b[1]);
}

static void drop_duplicates(Mesh *mesh) {
    int32_t(*const triangles)[3] = mesh->triangles;
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        for (int32_t *v = triangles[t]; v[0] > v[1] || v[0] > v[2];)
            memcpy(v, (int32_t[]){v[1], v[2], v[0]}, sizeof *triangles);
    qsort(triangles, (size_t)mesh->triangle_count, sizeof *triangles, by_vertices);
    int64_t kept = 0;
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        const int32_t *const v = triangles[t];
        const bool is_flat = v[0] == v[1] || v[1] == v[2] || v[2] == v[0];
        if (!is_flat && (kept == 0 || set_order(v, triangles[kept - 1]) != 0))
            memmove(triangles[kept++], v, sizeof *triangles);
    }
    mesh->triangle_count = kept;
}

/* Only vertices on boundary edges are merged, so a closed part may be thinner than `seam`. */
static bool weld_seams(Mesh *mesh, double seam, WispError *error) {
    Edge *const edges = edges_list(mesh, error);
    bool *const is_open = error_calloc(error, mesh->vertex_count, sizeof *is_open);
    for (int64_t e = 0, uses; edges && is_open && e < 3 * mesh->triangle_count; e += uses) {
        uses = edges_count_uses(edges + e, edges + 3 * mesh->triangle_count);
        if (uses == 1)
            is_open[edges[e].low] = is_open[edges[e].high] = true;
    }
    const bool ok = edges && is_open && join_vertices(mesh, is_open, seam, error);
    free(edges);
    free(is_open);
    return ok;
}

bool mesh_weld(Mesh *mesh, double seam, WispError *error) {
    if (!join_vertices(mesh, NULL, 0, error))
        return false;
    drop_duplicates(mesh);
    if (!weld_seams(mesh, seam, error))
        return false;
    drop_duplicates(mesh);
    return true;
}
