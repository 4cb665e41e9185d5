#include "engine/visitors.h"

#include "engine/exchange.h"

/* The points that a rank sends out in one round, which bounds the memory where they crowd. */
enum { BATCH = 1 << 18 };

typedef Real Position[3];

/* One round, on the host. */
typedef struct Trip {
    Real *columns[3];        /* the batch as it is stored */
    int *places;             /* of each of its points in `sent`, or −1 */
    Position *sent, *hosted; /* both in the order of the other rank */
    int *to_each, *from_each;
    Real *column; /* room for one coordinate of the visitors */
} Trip;

Visitors visitors_of(Engine *e, const Grid *g, const Array position[3], const Array spare[3],
                     int count) {
    Visitors v = {.count = count, .e = e, .grid = g, .total = count};
    for (int axis = 0; axis < 3; axis++) {
        v.position[axis] = v.home[axis] = array_part(e, position[axis], 0, count);
        v.spare[axis] = array_part(e, spare[axis], 0, spare[axis].count > 0 ? count : 0);
    }
    return v;
}

static void *room(Visitors *v, int64_t count, int64_t size) {
    return pool_host(v->e, &v->pool, count * size, NULL);
}

static int owner_of(const Grid *g, Real *const columns[3], int n) {
    int rank = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int cell = (int)fmin(fmax((double)columns[axis][n], 0), g->n[axis] - 1);
        rank = rank * g->parts[axis] + partition_part_of(g->n[axis], g->parts[axis], cell);
    }
    return isnan(columns[0][n]) ? -1 : rank;
}

/* A counting sort of the batch by its owners. */
static void sort_batch(Visitors *v, Trip *t) {
    int *next = room(v, engine_ranks(v->e), sizeof *next);
    for (int axis = 0; axis < 3; axis++)
        array_download(v->e, t->columns[axis], array_part(v->e, v->home[axis], v->first, v->batch));
    if (!engine_ok(v->e))
        return;
    for (int n = 0; n < v->batch; n++)
        if ((t->places[n] = owner_of(v->grid, t->columns, n)) >= 0)
            t->to_each[t->places[n]]++;
    for (int rank = 1; rank < engine_ranks(v->e); rank++)
        next[rank] = next[rank - 1] + t->to_each[rank - 1];
    for (int n = 0; n < v->batch; n++) {
        if (t->places[n] < 0)
            continue;
        t->places[n] = next[t->places[n]]++;
        for (int axis = 0; axis < 3; axis++)
            t->sent[t->places[n]][axis] = t->columns[axis][n];
    }
}

static void all_to_all(Engine *e, Position *from, const int *sends, Position *to,
                       const int *receives) {
    for (int rank = 0; rank < engine_ranks(e) && engine_ok(e); rank++) {
        ranks_receive(e, rank, to, receives[rank] * (int64_t)sizeof *to);
        ranks_send(e, rank, from, sends[rank] * (int64_t)sizeof *from);
        to += receives[rank];
        from += sends[rank];
    }
    ranks_wait(e);
}

static void count_visitors(Visitors *v, Trip *t) {
    const int64_t ranks = engine_ranks(v->e);
    const int *all = ranks_gather(v->e, t->to_each, ranks * (int64_t)sizeof *all);
    v->count = 0;
    for (int rank = 0; rank < ranks && engine_ok(v->e); rank++)
        v->count += t->from_each[rank] = all[rank * ranks + engine_rank(v->e)];
    t->hosted = room(v, v->count, sizeof *t->hosted);
    t->column = room(v, v->count, sizeof *t->column);
}

static void upload_visitors(Visitors *v, const Trip *t) {
    const int64_t bytes = v->count * (int64_t)sizeof(Real);
    Array all = array_reserve(v->e, &engine_exchange(v->e)->copies[EXCHANGE_COPIES - 1], 6 * bytes);
    all = (Array){all.view, all.count / (int64_t)sizeof(Real), sizeof(Real)};
    for (int64_t axis = 0; axis < 3 && engine_ok(v->e); axis++) {
        v->position[axis] = array_part(v->e, all, axis * v->count, v->count);
        v->spare[axis] = array_part(v->e, all, (3 + axis) * v->count, v->count);
        for (int n = 0; n < v->count; n++)
            t->column[n] = t->hosted[n][axis];
        array_upload(v->e, v->position[axis], t->column);
    }
}

static void depart(Visitors *v) {
    Trip *t = v->trip = room(v, 1, sizeof *t);
    v->batch = int_min(v->total - v->first, BATCH);
    if (!t)
        return;
    for (int axis = 0; axis < 3; axis++)
        t->columns[axis] = room(v, v->batch, sizeof(Real));
    t->places = room(v, v->batch, sizeof *t->places);
    t->sent = room(v, v->batch, sizeof *t->sent);
    t->to_each = room(v, engine_ranks(v->e), sizeof *t->to_each);
    t->from_each = room(v, engine_ranks(v->e), sizeof *t->from_each);
    sort_batch(v, t);
    count_visitors(v, t);
    all_to_all(v->e, t->sent, t->to_each, t->hosted, t->from_each);
    upload_visitors(v, t);
}

static void return_home(Visitors *v, const Trip *t) {
    for (int axis = 0; axis < 3 && engine_ok(v->e); axis++) {
        array_download(v->e, t->column, v->position[axis]);
        for (int n = 0; n < v->count; n++)
            t->hosted[n][axis] = t->column[n];
    }
    all_to_all(v->e, t->hosted, t->from_each, t->sent, t->to_each);
    for (int axis = 0; axis < 3 && engine_ok(v->e); axis++) {
        for (int n = 0; n < v->batch; n++)
            if (t->places[n] >= 0)
                t->columns[axis][n] = t->sent[t->places[n]][axis];
        array_upload(v->e, array_part(v->e, v->home[axis], v->first, v->batch), t->columns[axis]);
    }
}

bool visitors_next(Visitors *v) {
    if (!grid_is_distributed(v->grid))
        return v->rounds++ == 0;
    if (v->rounds++ > 0)
        return_home(v, v->trip);
    pool_free(v->e, &v->pool);
    v->first += v->batch;
    if (!ranks_any(v->e, v->first < v->total) || !engine_ok(v->e))
        return false;
    depart(v);
    if (!engine_ok(v->e))
        pool_free(v->e, &v->pool);
    return engine_ok(v->e);
}
