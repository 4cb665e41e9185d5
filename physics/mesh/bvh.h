/* Triangles in a tree of boxes, for finding those near a point or on a ray. */
#ifndef WISP_PHYSICS_MESH_BVH_H
#define WISP_PHYSICS_MESH_BVH_H

#include "base/error.h"
#include "physics/mesh/vector3.h"

/* Lengths, for a mesh around 0 whose longest side is 1. Faces within TOUCH of each other touch: it
 * covers the rounding of a file in single precision. ROUNDING is that of the arithmetic here. */
#define CONTACT_TOLERANCE 1e-6
#define ROUNDING 1e-14

typedef struct {
    Vector3 corner[3];
    Vector3 normal; /* of length 1, by the right-hand rule */
    int32_t part;   /* that it bounds, counted from 1; 0 on a sheet */
    int32_t hole;   /* that it caps, counted from 1; 0 if the mesh has this face */
} Face;

/* A leaf holds `count` faces from `first` on. With a count of 0, its two branches are there.
 * A box may be turned to axes of its own, to fit the slanting slivers that CAD programs make. */
typedef struct {
    Bounds box;
    int32_t first, count;
    bool is_oriented;
    Vector3 axes[3];
} BvhNode;

/* Start it as {0}. */
typedef struct {
    Face *list;
    int32_t count, capacity;
    BvhNode *nodes; /* the root comes first */
} Bvh;

/* More than a walk down the tree ever has to remember. */
enum { BVH_MAX_DEPTH = 96 };

bool bvh_add(Bvh *bvh, const Face *face, WispError *error);
bool bvh_build(Bvh *bvh, WispError *error); /* reorders the list, and builds the tree */
void bvh_free(Bvh *bvh);

/* What lies between some points, or within a margin of that. */
typedef struct {
    const Vector3 *points;
    int count;
    double margin;
} Hull;

/* The first face that `accept` takes, or NULL. It is offered all that meet the hull, and others. */
const Face *bvh_find(const Bvh *bvh, Hull hull, bool (*accept)(const Face *, void *),
                     void *context);

/* The sum of the weights of the closed parts around a point: its winding number. */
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

/* Above its plane. */
static inline double face_plane_distance(const Face *f, Vector3 p) {
    return dot(f->normal, minus(p, f->corner[0]));
}

#endif
