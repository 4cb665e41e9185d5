#include "engine/halo.h"

#include <stdlib.h>

#include "engine/exchange.h"
#include "engine/halo_kernels.h"

/* A smaller interior would not repay the launches of the slabs around it. */
enum { LEAST_INTERIOR = 1 << 13 };

Grid grid_partitioned(Grid g, Partition partition, int rank, int halo) {
    const Block block = partition_block(partition, (int64_t[]){g.n[0], g.n[1], g.n[2]}, rank);
    for (int axis = 0; axis < 3; axis++) {
        g.parts[axis] = (short)partition.parts[axis];
        g.before[axis] = (int)block.first[axis];
        g.after[axis] = g.n[axis] - (int)(block.first[axis] + block.count[axis]);
    }
    g.halo = (short)halo;
    return field_layout(g);
}

Grid grid_distributed(const Engine *e, Grid whole, int halo) {
    const int64_t cells[3] = {whole.n[0], whole.n[1], whole.n[2]};
    return engine_ranks(e) == 1 ? whole
                                : grid_partitioned(whole, partition_choose(cells, engine_ranks(e)),
                                                   engine_rank(e), halo);
}

Grid grid_distributed_line(const Engine *e, int n) {
    Grid g = grid_line(n);
    if (engine_ranks(e) > 1)
        g = grid_partitioned(g, (Partition){{engine_ranks(e), 1, 1}}, engine_rank(e), 0);
    g.row = 0;
    return g;
}

/* Which points one rank gets from another */

typedef struct {
    int first, end;
} Interval;

/* One axis of an exchange between two blocks. The receiver wants `wanted`, and the sender owns
 * `owned`, which the receiver sees shifted by any number of periods. */
typedef struct {
    Interval wanted, owned;
    int period;
    bool is_same_block;
} AxisLink;

static Interval interval_of(const Grid *g, int axis, int part) {
    return (Interval){(int)partition_cut(g->n[axis], g->parts[axis], part),
                      (int)partition_cut(g->n[axis], g->parts[axis], part + 1)};
}

/* With the ghost cells beyond the sides. */
static Interval with_ghosts(const Grid *g, int axis, Interval cells) {
    const int ghosts = axis < grid_dimensions(g) ? FIELD_GHOSTS : 0;
    return (Interval){cells.first > 0 ? cells.first : -ghosts,
                      cells.end < g->n[axis] ? cells.end : cells.end + ghosts};
}

static AxisLink link_of(const Grid *g, const Halo *halo, int axis, int receiver, int sender) {
    const bool is_read = grid_is_split(g, axis) && !(halo->skipped_axes >> axis & 1);
    AxisLink link = {interval_of(g, axis, receiver), interval_of(g, axis, sender),
                     is_read && g->periodic >> axis & 1 ? g->n[axis] : 0, receiver == sender};
    const int depth = is_read ? halo->depth : 0;
    const Interval own = link.wanted;
    link.wanted = (Interval){own.first - depth, own.end + depth};
    if (!link.period) {
        link.owned = with_ghosts(g, axis, link.owned);
        link.wanted.first = int_min(link.wanted.first, with_ghosts(g, axis, own).first);
        link.wanted.end = int_max(link.wanted.end, with_ghosts(g, axis, own).end);
    }
    if (halo->within)
        link.wanted = (Interval){int_max(link.wanted.first, halo->within->low[axis]),
                                 int_min(link.wanted.end, halo->within->high[axis])};
    return link;
}

static void add_piece(Engine *e, Messages *m, Box box, int rank) {
    if (m->count == m->capacity) {
        Piece *more = realloc(m->pieces, (2 * (size_t)m->capacity + 32) * sizeof *more);
        if (!more) {
            engine_fail(e, WISP_FAILED, "halo", "the host is out of memory");
            return;
        }
        m->pieces = more;
        m->capacity = 2 * m->capacity + 32;
    }
    m->pieces[m->count++] = (Piece){box, rank, m->elements};
    m->elements += box_points(box) * engine_exchange(e)->field_count;
}

/* The pieces between this rank and one other, in an order that is the same for both. */
typedef struct {
    Engine *e;
    Messages *messages;
    int rank;
    bool is_sender, skips_edges;
    AxisLink links[3];
} Planner;

/* `crossings` counts the axes along which the box lies outside the receiver's own block. */
static void add_pieces(const Planner *p, Box box, int axis, int crossings) {
    if (axis < 0) {
        if (crossings == 1 || (crossings > 1 && !p->skips_edges))
            add_piece(p->e, p->messages, box, p->rank);
        return;
    }
    const AxisLink *link = &p->links[axis];
    const int most = link->period ? (link->wanted.end - link->wanted.first) / link->period + 2 : 0;
    for (int image = -most; image <= most; image++) {
        const int shift = image * link->period, back = p->is_sender ? shift : 0;
        box.low[axis] = int_max(link->wanted.first, link->owned.first + shift) - back;
        box.high[axis] = int_min(link->wanted.end, link->owned.end + shift) - back;
        if (box.low[axis] < box.high[axis])
            add_pieces(p, box, axis - 1, crossings + (image != 0 || !link->is_same_block));
    }
}

static void plan(Engine *e, const Grid *g, const Halo *halo, Messages *m, bool is_sender) {
    const int blocks = g->parts[0] * g->parts[1] * g->parts[2];
    Planner p = {e, m, .is_sender = is_sender, .skips_edges = halo->skips_edges};
    m->count = 0;
    m->elements = 0;
    for (; p.rank < blocks && engine_rank(e) < blocks; p.rank++) {
        int receiver = is_sender ? p.rank : engine_rank(e),
            sender = is_sender ? engine_rank(e) : p.rank;
        for (int axis = 0; axis < 3; axis++) {
            const int parts = g->parts[axis];
            p.links[axis] = link_of(g, halo, axis, receiver % parts, sender % parts);
            receiver /= parts;
            sender /= parts;
        }
        add_pieces(&p, box_of(0, 0, 0), 2, 0);
    }
}

/* The transfers */

static void pack_field(Engine *e, const Messages *m, int field, bool unpacks) {
    const Exchange *x = engine_exchange(e);
    const int most = engine_has_latency(e) ? PACKED_PIECES : 1;
    PackArgs args = {x->fields[field], m->buffer.view, x->grid.row,
                     x->grid.plane,    unpacks,        .is_wide = x->size == 8};
    for (int done = 0; done < m->count; done += most) {
        const int count = int_min(most, m->count - done);
        int largest = 0;
        for (int n = 0; n < count; n++) {
            const Box box = m->pieces[done + n].box;
            args.pieces[n] =
                (PackedPiece){grid_index(&x->grid, point_of(box.low[0], box.low[1], box.low[2])),
                              box_length(box, 0), box_length(box, 1), box_length(box, 2),
                              m->pieces[done + n].offset + field * box_points(box)};
            largest = int_max(largest, (int)box_points(box));
        }
        const PackedPiece *first = args.pieces;
        if (engine_has_latency(e))
            LAUNCH(e, halo_pack_pieces, box_of(largest, count, 1), &args);
        else
            LAUNCH(e, halo_pack_piece, box_of(first->ni, first->nj, first->nk), &args);
    }
}

static void pack(Engine *e, const Messages *m, bool unpacks) {
    for (int field = 0; field < engine_exchange(e)->field_count; field++)
        pack_field(e, m, field, unpacks);
}

static void finish(Engine *e) {
    Exchange *x = engine_exchange(e);
    ((EngineState *)e)->finish_exchange = NULL;
    if (messages_finish(e, &x->incoming, x->size))
        pack(e, &x->incoming, true);
}

static Exchange *begin(Engine *e, const Grid *g, const View *fields, int count, int size) {
    Exchange *x = engine_exchange(e);
    engine_finish_exchange(e);
    if (!ENGINE_REQUIRE(e, x && count <= HALO_FIELDS,
                        "it takes up to %d fields, on an engine that has joined its ranks",
                        HALO_FIELDS))
        return NULL;
    x->grid = *g;
    x->field_count = count;
    x->size = size ? size : (int)sizeof(Real);
    memcpy(x->fields, fields, (size_t)count * sizeof *fields);
    return x;
}

void halo_exchange(Engine *e, const Grid *g, const View *fields, int count, Halo halo) {
    bool crosses = false;
    FOR_AXES (axis, g)
        crosses |= grid_is_split(g, axis) && !(halo.skipped_axes >> axis & 1);
    Exchange *x = crosses ? begin(e, g, fields, count, halo.size) : NULL;
    if (!x)
        return;
    x->depth = halo.depth = int_min(halo.depth, g->halo);
    plan(e, g, &halo, &x->outgoing, true);
    plan(e, g, &halo, &x->incoming, false);
    messages_buffer(e, &x->outgoing, x->size);
    if (!engine_ok(e) || x->outgoing.count + x->incoming.count == 0)
        return;
    pack(e, &x->outgoing, false);
    messages_start(e, &x->outgoing, &x->incoming, x->size);
    ((EngineState *)e)->finish_exchange = finish;
}

/* Every rank sends as much as the largest block, through the host. */
void halo_gather_all(Engine *e, const Grid *split, const Grid *whole, View field, Box box) {
    Exchange *x = grid_is_distributed(split) ? begin(e, whole, &field, 1, 0) : NULL;
    if (!x)
        return;
    Messages *out = &x->outgoing, *in = &x->incoming;
    int64_t largest = 0;
    out->count = in->count = 0;
    out->elements = 0;
    for (int rank = 0; rank < engine_ranks(e); rank++) {
        const Grid theirs = grid_partitioned(*whole, grid_partition(split), rank, FIELD_GHOSTS);
        const Box part = grid_own(&theirs, box);
        largest = largest > box_points(part) ? largest : box_points(part);
        if (box_points(part) > 0)
            add_piece(e, rank == engine_rank(e) ? out : in, part, rank);
    }
    for (int n = 0; n < in->count; n++)
        in->pieces[n].offset = in->pieces[n].rank * largest;
    out->elements = largest;
    in->elements = engine_ranks(e) * largest;
    const Array own = messages_buffer(e, out, x->size), all = messages_buffer(e, in, x->size);
    void *copy = host_buffer_reserve(e, &out->host, own.count);
    pack(e, out, false);
    array_download(e, copy, own);
    array_upload(e, all, ranks_gather(e, copy, own.count));
    pack(e, in, true);
}

/* Overlap */

static bool is_same_block(const Grid *g, const Grid *other) {
    return memcmp(g->n, other->n, sizeof g->n) == 0 &&
           memcmp(g->parts, other->parts, sizeof g->parts) == 0;
}

Box grid_core(const Grid *g, Box box, int layers) {
    const Box block = grid_block(g);
    FOR_AXES (axis, g) {
        if (grid_has_neighbor(g, axis, 0))
            box.low[axis] = int_max(box.low[axis], block.low[axis] + layers);
        if (grid_has_neighbor(g, axis, 1))
            box.high[axis] = int_min(box.high[axis], block.high[axis] - layers);
    }
    return box;
}

Overlap overlap_begin(Engine *e, const Grid *g, Box box) {
    const Exchange *x = engine_exchange(e);
    Overlap o = {e, .rest = box, .interior = box};
    if (!x || !grid_is_distributed(g))
        return o;
    o.results = x->parts;
    if (!((EngineState *)e)->finish_exchange || !is_same_block(g, &x->grid))
        return o;
    o.interior = grid_core(g, box, x->depth);
    o.is_split = box_points(o.interior) >= LEAST_INTERIOR;
    return o;
}

bool box_peel(Box *rest, Box core, Box *slab) {
    for (int axis = 2; axis >= 0; axis--) {
        *slab = *rest;
        if (rest->low[axis] < core.low[axis]) {
            slab->high[axis] = rest->low[axis] = core.low[axis];
            return true;
        }
        if (rest->high[axis] > core.high[axis]) {
            slab->low[axis] = rest->high[axis] = core.high[axis];
            return true;
        }
    }
    return false;
}

bool overlap_next(Overlap *o) {
    EngineState *state = (EngineState *)o->e;
    if (o->count == 0) {
        o->part = o->is_split ? o->interior : o->rest;
        if (o->is_split)
            state->finish_exchange = NULL;
    } else if (!o->is_split) {
        return false;
    } else {
        if (o->count == 1)
            state->finish_exchange = finish;
        if (!box_peel(&o->rest, o->interior, &o->part))
            return false;
    }
    o->count++;
    return true;
}
