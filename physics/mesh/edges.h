/* Edge adjacency: which triangles share each edge of a mesh. */
#ifndef WISP_PHYSICS_MESH_EDGES_H
#define WISP_PHYSICS_MESH_EDGES_H

#include "physics/mesh/triangle.h"

/* −1, 0 or 1, for qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A half-edge: one triangle's use of the edge between two vertices. */
typedef struct {
    int32_t low, high, triangle;
    bool rises; /* whether the triangle runs from `low` to `high` */
    double key; /* scratch, for sorting the uses of one edge */
} Edge;

/* Lists three half-edges per triangle, sorted so that the uses of an edge are adjacent. The caller
 * frees the list. */
Edge *edges_list(const Mesh *mesh, WispError *error);

/* Returns how many consecutive entries, starting at `first`, are uses of the same edge. */
int edges_count_uses(const Edge *first, const Edge *end);

/* The first sorts the uses of one edge by key. The second counts the consecutive entries with the
 * key of `first`. */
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

/* Side 2t is the front of triangle t, and 2t + 1 its back. Of the two, the side ahead faces
 * anticlockwise around the edge, and the side behind clockwise. */
static inline int32_t side_ahead(const Edge *use) {
    return 2 * use->triangle + !use->rises;
}

static inline int32_t side_behind(const Edge *use) {
    return 2 * use->triangle + use->rises;
}

#endif
