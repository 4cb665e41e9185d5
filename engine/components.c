#include "engine/components.h"

#include <stdlib.h>

/* Two labels of one component, numbered through all the ranks. */
typedef struct {
    int label, other;
} Link;

typedef struct {
    Engine *e;
    Pool *pool;
    const Grid *grid;
    SideLabel *label;
    const void *self;
    int earlier; /* the labels of the ranks before this one */
    Link *links;
    int64_t count;
} Search;

static Box side_of(const Grid *g, int axis, int end) {
    Box side = grid_block(g);
    side.low[axis] = end ? side.high[axis] - 1 : side.low[axis];
    side.high[axis] = side.low[axis] + 1;
    return side;
}

/* The rank beyond that side, or −1. */
static int neighbor(const Search *s, int axis, int end) {
    const Grid *g = s->grid;
    const int stride = (axis > 0 ? g->parts[0] : 1) * (axis > 1 ? g->parts[1] : 1);
    const int rank = engine_rank(s->e), parts = g->parts[axis], part = rank / stride % parts;
    const int next = part + (end ? 1 : -1);
    if (!grid_has_neighbor(g, axis, end))
        return -1;
    return rank + ((next + parts) % parts - part) * stride;
}

static int numbered_label(const Search *s, Point cell, int axis, int end) {
    const int own = s->label(s->self, cell, axis, end);
    return own > 0 ? own + s->earlier : own;
}

static void link_across(Search *s, int axis) {
    const Box lower = side_of(s->grid, axis, 0), upper = side_of(s->grid, axis, 1);
    const int64_t bytes = box_points(lower) * (int64_t)sizeof(int);
    int *own = pool_host(s->e, s->pool, bytes, NULL),
        *below = pool_host(s->e, s->pool, bytes, NULL);
    if (!below)
        return;
    int *next = own;
    FOR_POINTS (at, upper)
        *next++ = numbered_label(s, at, axis, 1);
    if (neighbor(s, axis, 1) >= 0)
        ranks_send(s->e, neighbor(s, axis, 1), own, bytes);
    if (neighbor(s, axis, 0) >= 0)
        ranks_receive(s->e, neighbor(s, axis, 0), below, bytes);
    if (!ranks_wait(s->e) || neighbor(s, axis, 0) < 0)
        return;
    FOR_POINTS (at, lower) {
        const Link link = {*below++, numbered_label(s, at, axis, 0)};
        const bool is_new =
            s->count == 0 || memcmp(&link, &s->links[s->count - 1], sizeof link) != 0;
        if (link.label >= 0 && link.other >= 0 && is_new)
            s->links[s->count++] = link;
    }
}

static int compare_links(const void *x, const void *y) {
    return memcmp(x, y, sizeof(Link));
}

static void find_links(Search *s) {
    const Grid *g = s->grid;
    int64_t most = 0, kept = 0;
    FOR_AXES (axis, g)
        most += grid_is_split(g, axis) ? box_points(side_of(g, axis, 0)) : 0;
    s->links = pool_host(s->e, s->pool, most * (int64_t)sizeof *s->links, NULL);
    FOR_AXES (axis, g)
        if (s->links && grid_is_split(g, axis) && box_points(grid_block(g)) > 0)
            link_across(s, axis);
    if (s->count > 0)
        qsort(s->links, (size_t)s->count, sizeof *s->links, compare_links);
    for (int64_t n = 0; n < s->count; n++)
        if (kept == 0 || compare_links(&s->links[n], &s->links[kept - 1]) != 0)
            s->links[kept++] = s->links[n];
    s->count = kept;
}

/* Returns those of all ranks, padded with links from 0 to 0. */
static const Link *gather_links(Search *s) {
    double most = (double)s->count;
    ranks_max(s->e, &most, 1);
    const int64_t bytes = engine_ok(s->e) ? (int64_t)most * (int64_t)sizeof(Link) : 0;
    Link *padded = pool_host(s->e, s->pool, bytes, NULL);
    if (!padded)
        return NULL;
    memcpy(padded, s->links, (size_t)s->count * sizeof(Link));
    s->count = (int64_t)most * engine_ranks(s->e);
    return ranks_gather(s->e, padded, bytes);
}

static int root_of(int *parents, int label) {
    for (; parents[label] != label; label = parents[label])
        parents[label] = parents[parents[label]];
    return label;
}

/* Union-find, in which no parent comes after its child. Returns the greatest new label. */
static int relabel(int *labels, int total, const Link *links, int64_t count) {
    for (int n = 0; n <= total; n++)
        labels[n] = n;
    for (int64_t n = 0; n < count; n++) {
        const int a = root_of(labels, links[n].label), b = root_of(labels, links[n].other);
        labels[int_max(a, b)] = int_min(a, b);
    }
    int found = 0;
    for (int n = 1; n <= total; n++)
        labels[n] = labels[n] == n ? ++found : labels[labels[n]];
    return found;
}

const int *components_join(Engine *e, Pool *pool, const Grid *g, int *count, SideLabel *label,
                           const void *self) {
    Search s = {e, pool, g, label, .self = self};
    const int *counts = ranks_gather(e, count, sizeof *count);
    int total = 0;
    for (int rank = 0; rank < engine_ranks(e) && engine_ok(e); rank++) {
        s.earlier = rank == engine_rank(e) ? total : s.earlier;
        total += counts[rank];
    }
    find_links(&s);
    const Link *links = gather_links(&s);
    int *labels = pool_host(e, pool, (total + 1) * (int64_t)sizeof *labels, NULL);
    if (!labels)
        return NULL;
    *count = relabel(labels, total, links, s.count);
    labels[s.earlier] = 0;
    return labels + s.earlier;
}
