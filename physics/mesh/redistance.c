#include "physics/mesh/redistance.h"

#include <math.h>
#include <stddef.h>

typedef struct {
    DistanceSample *samples;
    const int *n;
} Nodes;

static DistanceSample *node_beside(Nodes nodes, const int at[3], const int step[3]) {
    int64_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int along = at[axis] + step[axis];
        if (along < 0 || along >= nodes.n[axis])
            return NULL;
        index = index * nodes.n[axis] + along;
    }
    return &nodes.samples[index];
}

/* The surface passes between two neighbours of opposite sign, so neither is more than a spacing
 * from it. A larger distance is reset to half a spacing. */
static void clamp_at_crossing(DistanceSample *s, int axis, float toward_other) {
    if (fabsf(s->distance) <= 1)
        return;
    *s = (DistanceSample){.distance = copysignf(0.5F, s->distance)};
    s->normal[axis] = s->distance > 0 ? -toward_other : toward_other;
}

static void find_crossings(Nodes nodes, DistanceSample *s, const int at[3], int direction) {
    for (int axis = 0; axis < 3; axis++) {
        int step[3] = {0};
        step[axis] = direction;
        DistanceSample *other = node_beside(nodes, at, step);
        if (other && (other->distance > 0) != (s->distance > 0)) {
            clamp_at_crossing(s, axis, (float)direction);
            clamp_at_crossing(other, axis, (float)-direction);
        }
    }
}

/* Offers `to` the closest point of `from`, which lies at −distance · normal from that node. Only
 * nodes that are further from the point take it. Otherwise an underestimated distance would create
 * a surface where there is none. */
static void propagate(const DistanceSample *from, DistanceSample *to, const int step[3]) {
    float away[3], square = 0;
    for (int axis = 0; axis < 3; axis++) {
        away[axis] = (float)step[axis] + from->distance * from->normal[axis];
        square += away[axis] * away[axis];
    }
    if (square >= to->distance * to->distance || square <= from->distance * from->distance ||
        (to->distance > 0) != (from->distance > 0))
        return;
    to->distance = copysignf(sqrtf(square), to->distance);
    for (int axis = 0; axis < 3; axis++)
        to->normal[axis] = away[axis] / to->distance;
}

/* Propagates to the 13 of the node's 26 neighbours that the sweep has yet to visit. */
static void propagate_ahead(Nodes nodes, DistanceSample *s, const int at[3], int direction) {
    if (s->normal[0] == 0 && s->normal[1] == 0 && s->normal[2] == 0)
        return;
    for (int m = 14; m < 27; m++) {
        const int step[3] = {direction * (m % 3 - 1), direction * (m / 3 % 3 - 1),
                             direction * (m / 9 - 1)};
        DistanceSample *other = node_beside(nodes, at, step);
        if (other)
            propagate(s, other, step);
    }
}

/* Visits every node in storage order, or in reverse if the direction is −1. */
static void sweep(Nodes nodes, int direction,
                  void (*visit)(Nodes, DistanceSample *, const int[3], int)) {
    const int *n = nodes.n;
    const int64_t rows = (int64_t)n[1] * n[2];
    for (int64_t r = 0; r < rows; r++) {
        const int64_t row = direction > 0 ? r : rows - 1 - r;
        int at[3] = {0, (int)(row % n[1]), (int)(row / n[1])};
        for (int i = 0; i < n[0]; i++) {
            at[0] = direction > 0 ? i : n[0] - 1 - i;
            visit(nodes, &nodes.samples[row * n[0] + at[0]], at, direction);
        }
    }
}

void distances_reinitialize(DistanceSample *samples, const int n[3]) {
    const Nodes nodes = {samples, n};
    sweep(nodes, 1, find_crossings);
    sweep(nodes, 1, propagate_ahead);
    sweep(nodes, -1, propagate_ahead);
}
