/* The signed distance from a mesh, on a lattice. */
#ifndef WISP_PHYSICS_MESH_DISTANCE_H
#define WISP_PHYSICS_MESH_DISTANCE_H

#include "physics/mesh/mesh.h"

/* Node (i, j, k) lies at origin + (i, j, k) spacing, and is number i + n[0] (j + n[1] k). */
typedef struct {
    int n[3];
    double origin[3], spacing;
} Lattice;

/* The distance in spacings, negative inside, and its gradient: of length 1, and pointing outward on
 * the surface itself. Further than the band from the surface they are ±band and zero. */
typedef struct {
    float distance, normal[3];
} DistanceSample;

/* The lattice may cover any part of the mesh. `band` is in spacings. The mesh is repaired
 * first, as docs/meshes.md describes; a sheet has no inside, and a node on it takes one side. */
bool mesh_distance(const Mesh *mesh, const Lattice *lattice, double band, DistanceSample *samples,
                   WispError *error);

#endif
