/* Which triangles meet along which edges. */
#ifndef WISP_GEOMETRY_EDGES_H
#define WISP_GEOMETRY_EDGES_H

#include "geometry/mesh.h"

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
int edges_alike(const Edge *first, const Edge *end);

#endif
