/* A numbered series of meshes, as one mesh that deforms. */
#ifndef WISP_PHYSICS_MESH_SERIES_H
#define WISP_PHYSICS_MESH_SERIES_H

#include "physics/mesh/mesh.h"

typedef struct MeshSeries MeshSeries;
struct MeshSeries {
    /* Reads one, in its place in the scene. It is thread-safe. */
    bool (*read)(const MeshSeries *self, int index, Mesh *mesh, WispError *error);
    int count;
    double fps;
    bool loops; /* if not, the last one stays */
};

/* The two meshes around a time. Initialise it to {0}. */
typedef struct {
    Mesh meshes[2];
    int indices[2];
    double share; /* of the way from the first to the second */
} MeshInterval;

/* It reads only a mesh that it does not hold already. */
bool mesh_interval_seek(MeshInterval *interval, const MeshSeries *series, double t,
                        WispError *error);
void mesh_interval_free(MeshInterval *interval);

/* Whether the two have the same triangles, so that each vertex has a path. */
bool mesh_interval_is_matched(const MeshInterval *interval);

/* The mesh of a matched interval at its time. The caller frees it, even after a failure. */
bool mesh_interval_blend(const MeshInterval *interval, Mesh *mesh, WispError *error);

/* The furthest that a vertex goes from one to the other, or else a side of their bounds. */
double mesh_interval_travel(const MeshInterval *interval);

/* The mean of the vertices' paths, or else the path of the centre of their bounds. */
void mesh_interval_shift(const MeshInterval *interval, double shift[3]);

#endif
