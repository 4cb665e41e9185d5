#include "physics/mesh/edges.h"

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

int edges_count_uses(const Edge *first, const Edge *end) {
    int count = 1;
    while (first + count < end && first[count].low == first->low &&
           first[count].high == first->high)
        count++;
    return count;
}

static int by_key(const void *left, const void *right) {
    const Edge *const a = left, *const b = right;
    return 2 * ORDER(a->key, b->key) + ORDER(a->triangle, b->triangle);
}

void edges_sort_by_key(Edge *uses, int count) {
    qsort(uses, (size_t)count, sizeof *uses, by_key);
}

int edges_count_equal_keys(const Edge *first, const Edge *end) {
    int count = 1;
    while (first + count < end && first[count].key == first->key)
        count++;
    return count;
}

/* Returns a vector from the edge's low vertex into the triangle. */
static Vector3 inward(const Mesh *mesh, const Edge *use) {
    Vector3 sum = {{0}};
    for (int c = 0; c < 3; c++)
        sum = along(sum, 1,
                    minus(corner_of(mesh, use->triangle, c), vector3_of(mesh->vertices[use->low])));
    return sum;
}

void edges_sort_by_angle(const Mesh *mesh, Edge *uses, int count) {
    const Vector3 axis = unit(edge_vector(mesh, uses));
    const Vector3 u = cross(axis, TIE_BREAKER), v = cross(axis, u);
    for (int i = 0; i < count; i++) {
        const Vector3 out = inward(mesh, &uses[i]);
        uses[i].key = atan2(dot(out, v), dot(out, u));
    }
    edges_sort_by_key(uses, count);
}

double edge_cosine(const Mesh *mesh, const Edge *a, const Edge *b) {
    const Vector3 axis = edge_vector(mesh, a);
    return dot(unit(cross(axis, inward(mesh, a))), unit(cross(axis, inward(mesh, b))));
}

bool edge_is_crease(const Mesh *mesh, const Edge uses[2]) {
    return edge_cosine(mesh, &uses[0], &uses[1]) > -sqrt(3) / 2;
}
