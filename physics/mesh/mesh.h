/* An indexed triangle mesh. It may have holes, flipped faces and thin parts, as real files do. */
#ifndef WISP_PHYSICS_MESH_MESH_H
#define WISP_PHYSICS_MESH_MESH_H

#include "base/error.h"

enum { MESH_MAX_TRIANGLES = 20000000 };

typedef struct {
    int64_t vertex_count, triangle_count;
    double (*vertices)[3];
    int32_t (*triangles)[3];
} Mesh;

/* Copies a mesh, with room for `extra` more vertices and triangles. The caller frees the copy, even
 * after a failure. */
bool mesh_copy(Mesh *copy, const Mesh *mesh, int64_t extra, WispError *error);
void mesh_free(Mesh *mesh);

/* Finds the bounding box of the vertices that triangles use. */
void mesh_bounds(const Mesh *mesh, double low[3], double high[3]);

/* Moves the centre of the bounding box to `center`, and scales its longest side to `fit`. A NaN
 * leaves that coordinate or the size unchanged. */
void mesh_place(Mesh *mesh, const double center[3], double fit);

/* Four times its volume over its area: the diameter of a rod, and two thirds that of a ball. */
double mesh_thickness(const Mesh *mesh);

#endif
