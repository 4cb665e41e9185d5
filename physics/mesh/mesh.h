/* A triangle mesh, as real files have them: with holes, flipped faces and thin parts. */
#ifndef WISP_PHYSICS_MESH_MESH_H
#define WISP_PHYSICS_MESH_MESH_H

#include "base/error.h"

enum { MESH_MAX_TRIANGLES = 20000000 };

typedef struct {
    int64_t vertex_count, triangle_count;
    double (*vertices)[3];
    int32_t (*triangles)[3];
} Mesh;

/* The copy has room for `spare` more vertices and triangles. Free it after a failure too. */
bool mesh_copy(Mesh *copy, const Mesh *mesh, int64_t extra, WispError *error);
void mesh_free(Mesh *mesh);

/* The box around the vertices that triangles use. */
void mesh_bounds(const Mesh *mesh, double low[3], double high[3]);

/* Moves the middle of that box to `center`, and scales its longest side to `fit`. With a NaN for
 * either, the middle or the size stays. */
void mesh_place(Mesh *mesh, const double center[3], double fit);

#endif
