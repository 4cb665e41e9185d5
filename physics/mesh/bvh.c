#include "physics/mesh/bvh.h"

#include <stdlib.h>

enum { LEAF_FACES = 4 };

bool bvh_add(Bvh *bvh, const Face *face, WispError *error) {
    if (bvh->count == bvh->capacity) {
        const int64_t capacity = 64 + 3 * (int64_t)bvh->capacity / 2;
        Face *const list =
            capacity < 1 << 30 ? realloc(bvh->list, (size_t)capacity * sizeof *list) : NULL;
        if (!list)
            return error_set(error, WISP_FAILED, "the host has no memory for the mesh's faces");
        bvh->list = list;
        bvh->capacity = (int32_t)capacity;
    }
    bvh->list[bvh->count++] = *face;
    return true;
}

/* Spatial median split: moves the faces whose centroids lie in the lower half of the longest axis
 * to the front. Returns their number. */
static int32_t partition(Face *list, int32_t count) {
    Bounds box = NO_BOUNDS;
    for (int32_t i = 0; i < count; i++)
        box = bounds_with(box, (Vector3[]){face_centroid(&list[i])}, 1, 0);
    const int axis = longest_axis(minus(box.high, box.low));
    const double half = (box.low.x[axis] + box.high.x[axis]) / 2;
    int32_t lower = 0;
    for (int32_t i = 0; i < count; i++)
        if (face_centroid(&list[i]).x[axis] < half) {
            const Face face = list[i];
            list[i] = list[lower];
            list[lower++] = face;
        }
    return lower;
}

static Bounds box_with(const BvhNode *b, Bounds box, Hull hull) {
    for (int i = 0; i < hull.count; i++)
        box =
            bounds_with(box, (Vector3[]){bvh_node_coordinates(b, hull.points[i])}, 1, hull.margin);
    return box;
}

/* Fits the node's box to its faces, and returns half the box's surface area. */
static double fit_box(BvhNode *b, const Face *list) {
    Bounds box = NO_BOUNDS;
    for (int32_t i = 0; i < b->count; i++)
        box = box_with(b, box, (Hull){list[i].corner, 3, ROUNDING});
    b->box = box;
    const Vector3 side = minus(box.high, box.low);
    return dot(side, (Vector3){{side.x[1], side.x[2], side.x[0]}});
}

/* Gives the node an axis-aligned box, unless one aligned with a face has under a quarter of the
 * area. */
static void enclose(BvhNode *b, const Face *list) {
    const Face *const f = &list[b->count / 2];
    const Vector3 edge = face_edge(f, length(face_edge(f, 1)) > length(face_edge(f, 0)));
    const Vector3 u = unit(edge), v = unit(cross(f->normal, u));
    BvhNode oriented = {NO_BOUNDS, b->first, b->count, true, {u, v, cross(u, v)}};
    const double area = fit_box(b, list);
    if (length(v) > 0 && fabs(dot(u, v)) < ROUNDING && 4 * fit_box(&oriented, list) < area)
        *b = oriented;
}

/* Splits a node recursively, allocating nodes from index `next_free`. Returns the next free index.
 * Deep in the tree it splits by count instead, which bounds the depth. */
static int32_t build_subtree(Bvh *bvh, BvhNode *b, int32_t next_free, int depth) {
    Face *const list = bvh->list + b->first;
    enclose(b, list);
    if (b->count <= LEAF_FACES)
        return next_free;
    int32_t lower = depth < BVH_MAX_DEPTH - 32 ? partition(list, b->count) : 0;
    lower = lower > 0 && lower < b->count ? lower : b->count / 2;
    BvhNode *const children = bvh->nodes + next_free;
    children[0] = (BvhNode){.first = b->first, .count = lower};
    children[1] = (BvhNode){.first = b->first + lower, .count = b->count - lower};
    b->first = next_free;
    b->count = 0;
    next_free = build_subtree(bvh, &children[0], next_free + 2, depth + 1);
    return build_subtree(bvh, &children[1], next_free, depth + 1);
}

bool bvh_build(Bvh *bvh, WispError *error) {
    free(bvh->nodes);
    bvh->nodes = error_calloc(error, 2 * bvh->count, sizeof *bvh->nodes);
    if (!bvh->nodes)
        return false;
    bvh->nodes->count = bvh->count;
    if (bvh->count > 0)
        build_subtree(bvh, bvh->nodes, 1, 0);
    return true;
}

void bvh_free(Bvh *bvh) {
    free(bvh->list);
    free(bvh->nodes);
}

/* The slab test: returns whether the segment from p to q meets the box, expanded by the margin. */
static bool segment_meets(const Bounds *box, Vector3 p, Vector3 q, double margin) {
    double enter = 0, leave = 1;
    for (int a = 0; a < 3; a++) {
        const double low = box->low.x[a] - margin - p.x[a], high = box->high.x[a] + margin - p.x[a];
        const double run = q.x[a] - p.x[a];
        if (run == 0 && (low > 0 || high < 0))
            return false;
        if (run != 0) {
            enter = greater(enter, lesser(low / run, high / run));
            leave = lesser(leave, greater(low / run, high / run));
        }
    }
    return enter <= leave;
}

static bool oriented_box_meets(const BvhNode *b, Hull h) {
    if (h.count == 2)
        return segment_meets(&b->box, bvh_node_coordinates(b, h.points[0]),
                             bvh_node_coordinates(b, h.points[1]), h.margin);
    const Bounds box = box_with(b, NO_BOUNDS, h);
    return bounds_overlap(&b->box, &box);
}

const Face *bvh_find(const Bvh *bvh, Hull hull, bool (*accept)(const Face *, void *),
                     void *context) {
    const Bounds box = bounds_with(NO_BOUNDS, hull.points, hull.count, hull.margin);
    int32_t stack[BVH_MAX_DEPTH];
    stack[0] = 0;
    for (int top = bvh->count > 0; top > 0;) {
        const BvhNode *const b = &bvh->nodes[stack[--top]];
        if (b->is_oriented ? !oriented_box_meets(b, hull) : !bounds_overlap(&b->box, &box))
            continue;
        for (int h = 0; b->count == 0 && h < 2; h++)
            stack[top++] = b->first + h;
        for (int32_t i = b->first; i < b->first + b->count; i++)
            if (accept(&bvh->list[i], context))
                return &bvh->list[i];
    }
    return NULL;
}

/* The crossing test in the yz plane: 1 if the edge rises in z and passes p on its +y side, −1 if it
 * falls there, and otherwise 0. Both faces of an edge do the same arithmetic, so the test is
 * watertight. */
static int edge_passes(Vector3 from, Vector3 to, Vector3 p) {
    const bool rises = from.x[2] <= p.x[2];
    if (rises == (to.x[2] <= p.x[2]))
        return 0;
    const Vector3 low = minus(rises ? from : to, p), high = minus(rises ? to : from, p);
    return low.x[1] * high.x[2] > low.x[2] * high.x[1] ? 2 * rises - 1 : 0;
}

typedef struct {
    Vector3 start;
    const int *weights;
    int winding;
} Ray;

static bool count_crossing(const Face *f, void *context) {
    Ray *const ray = context;
    int leaves = 0;
    for (int c = 0; c < 3; c++)
        leaves += edge_passes(f->corner[c], f->corner[(c + 1) % 3], ray->start);
    if (leaves != 0 && leaves * face_plane_distance(f, ray->start) < 0)
        ray->winding += leaves * ray->weights[f->part];
    return false;
}

/* Counts signed crossings along +x. The ray leaves each part that contains p once more than it
 * enters. */
int bvh_winding_number(const Bvh *bvh, const int *weights, Vector3 p) {
    Ray ray = {p, weights, 0};
    const Vector3 ends[2] = {{{greater(p.x[0], -1), p.x[1], p.x[2]}}, {{1, p.x[1], p.x[2]}}};
    bvh_find(bvh, (Hull){ends, 2, 0}, count_crossing, &ray);
    return ray.winding;
}
