/* Which triangles meet along which edges. */
#ifndef WISP_PHYSICS_MESH_EDGES_H
#define WISP_PHYSICS_MESH_EDGES_H

#include "physics/mesh/triangle.h"

/* −1, 0 or 1, for qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* One triangle's use of the edge between two vertices. */
typedef struct {
    int32_t low, high, triangle;
    bool rises; /* whether the triangle runs from `low` to `high` */
    double key; /* free, for sorting the uses of one edge */
} Edge;

/* Three for each triangle, with the uses of one edge side by side. The caller frees them. */
Edge *edges_list(const Mesh *mesh, WispError *error);

/* How many from `first` on are uses of its edge. */
int edges_count_uses(const Edge *first, const Edge *end);

/* Sorts the uses of one edge by their keys, and counts how many from `first` on have its key. */
void edges_sort_by_key(Edge *uses, int count);
int edges_count_equal_keys(const Edge *first, const Edge *end);

/* Sorts the uses of one edge anticlockwise around it, and overwrites their keys. */
void edges_sort_by_angle(const Mesh *mesh, Edge *uses, int count);

/* The cosine of the dihedral angle: −1 if the triangles continue each other in one plane. */
double edge_cosine(const Mesh *mesh, const Edge *a, const Edge *b);

/* Whether the surface bends by over 30° between an edge's two uses. */
bool edge_is_crease(const Mesh *mesh, const Edge uses[2]);

static inline Vector3 edge_vector(const Mesh *mesh, const Edge *e) {
    return minus(vector3_of(mesh->vertices[e->high]), vector3_of(mesh->vertices[e->low]));
}

/* Side 2t is the front of triangle t, and 2t + 1 its back. The side ahead faces anticlockwise
 * around the edge. */
static inline int32_t side_ahead(const Edge *use) {
    return 2 * use->triangle + !use->rises;
}

static inline int32_t side_behind(const Edge *use) {
    return 2 * use->triangle + use->rises;
}

#endif
