#include "geometry/edges.h"

#include <stdlib.h>

static int by_ends(const void *left, const void *right) {
    const Edge *const a = left, *const b = right;
    return 4 * ORDER(a->low, b->low) + 2 * ORDER(a->high, b->high) +
           ORDER(a->triangle, b->triangle);
}

Edge *edges_list(const Mesh *mesh, WispError *error) {
    Edge *const edges = error_calloc(error, 3 * mesh->triangle_count, sizeof *edges);
    if (!edges)
        return NULL;
    for (int32_t t = 0; t < mesh->triangle_count; t++)
        for (int c = 0; c < 3; c++) {
            const int32_t a = mesh->triangles[t][c], b = mesh->triangles[t][(c + 1) % 3];
            edges[3 * t + c] = (Edge){a < b ? a : b, a < b ? b : a, t, a < b, 0};
        }
    qsort(edges, 3 * (size_t)mesh->triangle_count, sizeof *edges, by_ends);
    return edges;
}

int edges_alike(const Edge *first, const Edge *end) {
    int count = 1;
    while (first + count < end && first[count].low == first->low &&
           first[count].high == first->high)
        count++;
    return count;
}
