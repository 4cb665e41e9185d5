#include "geometry/faces.h"

#include <stdlib.h>

enum { LEAF = 4 };

bool faces_add(Faces *faces, const Face *face, WispError *error) {
    if (faces->count == faces->capacity) {
        const int64_t capacity = 64 + 3 * (int64_t)faces->capacity / 2;
        Face *const list =
            capacity < 1 << 30 ? realloc(faces->list, (size_t)capacity * sizeof *list) : NULL;
        if (!list)
            return error_set(error, WISP_FAILED, "the host has no memory for the mesh's faces");
        faces->list = list;
        faces->capacity = (int32_t)capacity;
    }
    faces->list[faces->count++] = *face;
    return true;
}

/* Moves the faces in the lower half of the longest side to the front, and returns how many. */
static int32_t partition(Face *list, int32_t count) {
    Bounds box = NO_BOUNDS;
    for (int32_t i = 0; i < count; i++)
        box = bounds_with(box, (Point[]){face_middle(&list[i])}, 1, 0);
    const int axis = longest_axis(minus(box.high, box.low));
    const double half = (box.low.x[axis] + box.high.x[axis]) / 2;
    int32_t lower = 0;
    for (int32_t i = 0; i < count; i++)
        if (face_middle(&list[i]).x[axis] < half) {
            const Face face = list[i];
            list[i] = list[lower];
            list[lower++] = face;
        }
    return lower;
}

/* Splits a leaf, taking branches from `spare` on. Returns the first that is still spare. Far down
 * it halves the count, which bounds the depth. */
static int32_t grow(Faces *faces, Branch *b, int32_t spare, int depth) {
    Face *const list = faces->list + b->first;
    b->box = NO_BOUNDS;
    if (b->count <= LEAF) {
        for (int32_t i = 0; i < b->count; i++)
            b->box = bounds_with(b->box, list[i].corner, 3, 0);
        return spare;
    }
    int32_t lower = depth < TREE_DEPTH - 32 ? partition(list, b->count) : 0;
    lower = lower > 0 && lower < b->count ? lower : b->count / 2;
    Branch *const halves = faces->tree + spare;
    halves[0] = (Branch){.first = b->first, .count = lower};
    halves[1] = (Branch){.first = b->first + lower, .count = b->count - lower};
    *b = (Branch){NO_BOUNDS, .first = spare};
    spare += 2;
    for (int h = 0; h < 2; h++) {
        spare = grow(faces, &halves[h], spare, depth + 1);
        b->box = bounds_with(b->box, (Point[]){halves[h].box.low, halves[h].box.high}, 2, 0);
    }
    return spare;
}

bool faces_index(Faces *faces, WispError *error) {
    free(faces->tree);
    faces->tree = error_calloc(error, 2 * faces->count, sizeof *faces->tree);
    if (!faces->tree)
        return false;
    faces->tree->count = faces->count;
    grow(faces, faces->tree, 1, 0);
    return true;
}

void faces_free(Faces *faces) {
    free(faces->list);
    free(faces->tree);
}

const Face *faces_find(const Faces *faces, const Bounds *box, bool (*accept)(const Face *, void *),
                       void *context) {
    int32_t stack[TREE_DEPTH];
    stack[0] = 0;
    for (int top = faces->count > 0; top > 0;) {
        const Branch *const b = &faces->tree[stack[--top]];
        if (!bounds_meet(&b->box, box))
            continue;
        for (int h = 0; b->count == 0 && h < 2; h++)
            stack[top++] = b->first + h;
        for (int32_t i = b->first; i < b->first + b->count; i++)
            if (accept(&faces->list[i], context))
                return &faces->list[i];
    }
    return NULL;
}

/* Seen along x: 1 if the edge rises in z and passes the point on its +y side, −1 if it falls there,
 * else 0. Both faces of an edge do the same arithmetic, so no ray slips between them. */
static int edge_passes(Point from, Point to, Point p) {
    const bool rises = from.x[2] <= p.x[2];
    if (rises == (to.x[2] <= p.x[2]))
        return 0;
    const Point low = minus(rises ? from : to, p), high = minus(rises ? to : from, p);
    return low.x[1] * high.x[2] > low.x[2] * high.x[1] ? 2 * rises - 1 : 0;
}

typedef struct {
    Point start;
    const int *weights;
    int winding;
} Ray;

static bool count_crossing(const Face *f, void *context) {
    Ray *const ray = context;
    int leaves = 0;
    for (int c = 0; c < 3; c++)
        leaves += edge_passes(f->corner[c], f->corner[(c + 1) % 3], ray->start);
    if (leaves != 0 && leaves * face_height(f, ray->start) < 0)
        ray->winding += leaves * ray->weights[f->part];
    return false;
}

/* A ray toward +x leaves each part around its start once more than it enters. */
int faces_winding(const Faces *faces, const int *weights, Point p) {
    Ray ray = {p, weights, 0};
    faces_find(faces, &(Bounds){p, {{HUGE_VAL, p.x[1], p.x[2]}}}, count_crossing, &ray);
    return ray.winding;
}
