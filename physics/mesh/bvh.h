/* A bounding volume hierarchy (BVH) of triangles, for proximity and ray queries. */
#ifndef WISP_PHYSICS_MESH_BVH_H
#define WISP_PHYSICS_MESH_BVH_H

#include "base/error.h"
#include "physics/mesh/vector3.h"

/* Tolerances, for a mesh centred at 0 whose longest side is 1. Faces within CONTACT_TOLERANCE count
 * as touching, which covers a file stored in single precision. ROUNDING bounds the round-off of the
 * arithmetic here. */
#define CONTACT_TOLERANCE 1e-6
#define ROUNDING 1e-14

typedef struct {
    Vector3 corner[3];
    Vector3 normal; /* of length 1, by the right-hand rule */
    int32_t part;   /* the part that it bounds, from 1; 0 on a sheet */
    int32_t hole;   /* the hole that it fills, from 1; 0 for an original face */
} Face;

/* A leaf holds `count` faces from index `first`. An inner node has a count of 0, and its children
 * are nodes `first` and `first` + 1. The box may be oriented along `axes`, to fit the slanted
 * slivers that CAD programs produce. */
typedef struct {
    Bounds box;
    int32_t first, count;
    bool is_oriented;
    Vector3 axes[3];
} BvhNode;

/* Initialise it to {0}. */
typedef struct {
    Face *list;
    int32_t count, capacity;
    BvhNode *nodes; /* the root comes first */
} Bvh;

/* An upper bound on the depth of the traversal stack. */
enum { BVH_MAX_DEPTH = 96 };

bool bvh_add(Bvh *bvh, const Face *face, WispError *error);
bool bvh_build(Bvh *bvh, WispError *error); /* reorders the list, and builds the tree */
void bvh_free(Bvh *bvh);

/* The convex hull of some points, expanded by a margin. */
typedef struct {
    const Vector3 *points;
    int count;
    double margin;
} Hull;

/* Returns the first face for which `accept` is true, or NULL. The candidates include every face
 * that meets the hull, and may include others. */
const Face *bvh_find(const Bvh *bvh, Hull hull, bool (*accept)(const Face *, void *),
                     void *context);

/* Returns the winding number of p: the sum of the weights of the closed parts that contain it. */
int bvh_winding_number(const Bvh *bvh, const int *weights, Vector3 p);

static inline Vector3 bvh_node_coordinates(const BvhNode *b, Vector3 p) {
    if (!b->is_oriented)
        return p;
    return (Vector3){{dot(b->axes[0], p), dot(b->axes[1], p), dot(b->axes[2], p)}};
}

static inline Vector3 face_edge(const Face *f, int c) {
    return minus(f->corner[(c + 1) % 3], f->corner[c]);
}

static inline Vector3 face_centroid(const Face *f) {
    return times(1.0 / 3, along(along(f->corner[0], 1, f->corner[1]), 1, f->corner[2]));
}

static inline double face_area(const Face *f) {
    return length(area_vector(f->corner[0], f->corner[1], f->corner[2]));
}

/* Returns the signed distance from the face's plane to p, positive on the normal's side. */
static inline double face_plane_distance(const Face *f, Vector3 p) {
    return dot(f->normal, minus(p, f->corner[0]));
}

#endif
