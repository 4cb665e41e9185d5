/* Samples the signed distance field (SDF) of a mesh on a lattice. */
#ifndef WISP_PHYSICS_MESH_DISTANCE_H
#define WISP_PHYSICS_MESH_DISTANCE_H

#include "physics/mesh/mesh.h"

/* Node (i, j, k) lies at origin + (before + (i, j, k)) spacing, and is number i + n[0] (j + n[1]
 * k). A part of a larger lattice gets the same samples as that would. */
typedef struct {
    int n[3];
    double origin[3], spacing;
    int before[3], after[3]; /* the nodes of the larger lattice on either side, if any */
} Lattice;

/* The distance in lattice spacings, negative inside, and its unit gradient, which on the surface is
 * the outward normal. Outside the narrow band they are ±band and zero. */
typedef struct {
    float distance, normal[3];
} DistanceSample;

/* Fills a sample for each node. The lattice may cover any part of the mesh, and `band` is the
 * half-width of the narrow band, in spacings. The mesh is repaired first, as docs/meshes.md
 * describes. A sheet has no inside, and a node on it gets the normal of one side. */
bool mesh_distance(const Mesh *mesh, const Lattice *lattice, double band, DistanceSample *samples,
                   WispError *error);

/* The same a row at a time, for a lattice that is too large to hold. */
typedef struct DistanceQuery DistanceQuery;
DistanceQuery *mesh_distance_open(const Mesh *mesh, const Lattice *lattice, double band,
                                  WispError *error);
void mesh_distance_row(const DistanceQuery *f, int j, int k, DistanceSample *row);
void mesh_distance_close(DistanceQuery *f); /* it may be NULL */

#endif
