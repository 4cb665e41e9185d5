#include "engine/ranks.h"

#include <stdlib.h>

#include "engine/exchange.h"

Communicator *engine_communicator(const Engine *e) {
    return ((const EngineState *)e)->communicator;
}

int engine_rank(const Engine *e) {
    return communicator_rank(engine_communicator(e));
}

int engine_ranks(const Engine *e) {
    return communicator_size(engine_communicator(e));
}

void *host_buffer_reserve(Engine *e, HostBuffer *buffer, int64_t bytes) {
    if (bytes > buffer->bytes || !buffer->data) {
        free(buffer->data);
        buffer->data = malloc((size_t)bytes + 1);
        buffer->bytes = buffer->data ? bytes : 0;
    }
    if (!buffer->data)
        engine_fail(e, WISP_FAILED, __func__, "the host is out of memory");
    return engine_ok(e) ? buffer->data : NULL;
}

Array array_reserve(Engine *e, Array *array, int64_t bytes) {
    if (bytes > array->count) {
        array_free(e, array);
        *array = array_new(e, bytes + bytes / 8, 1);
        array_clear(e, *array);
    }
    return engine_ok(e) ? array_part(e, *array, 0, bytes) : (Array){.size = 1};
}

/* Room for the largest result of a reduction from each rank is always there, even after a failure.
 */
void engine_join(Engine *e, Communicator *communicator) {
    EngineState *state = (EngineState *)e;
    if (communicator_size(communicator) == 1)
        return;
    Exchange *x = calloc(1, sizeof *x);
    if (!x || !host_buffer_reserve(e, &x->gathered, communicator->size * (int64_t)SCALAR_BYTES)) {
        engine_fail(e, WISP_FAILED, __func__, "the host is out of memory");
        free(x ? x->gathered.data : NULL);
        free(x);
        return;
    }
    state->communicator = communicator;
    state->exchange = x;
    x->parts = pool_scalars(e, &x->pool, RANK_PARTS);
}

static void free_messages(Engine *e, Messages *m) {
    array_free(e, &m->buffer);
    free(m->host.data);
    free(m->pieces);
}

void engine_leave(Engine *e) {
    Exchange *x = engine_exchange(e);
    if (!x)
        return;
    engine_finish_exchange(e);
    free_messages(e, &x->outgoing);
    free_messages(e, &x->incoming);
    for (int n = 0; n < EXCHANGE_COPIES; n++)
        array_free(e, &x->copies[n]);
    pool_free(e, &x->pool);
    free(x->gathered.data);
    free(x);
    ((EngineState *)e)->exchange = NULL;
    ((EngineState *)e)->communicator = NULL;
}

/* The communicator, if there is one and the engine may still use it. */
static Communicator *usable(Engine *e) {
    engine_finish_exchange(e);
    return engine_ok(e) ? engine_communicator(e) : NULL;
}

static bool check(Engine *e, bool is_complete) {
    if (!is_complete && engine_ok(e)) {
        engine_exchange(e)->has_failed_for_another = true;
        engine_fail(e, WISP_FAILED, "ranks", "another rank has failed");
    }
    return engine_ok(e);
}

/* An engine that only stopped for another rank is sound, and may be used again. */
bool ranks_agree(Engine *e, WispError *error) {
    engine_finish_exchange(e);
    error_pass(error, engine_error(e));
    Exchange *x = engine_exchange(e);
    if (x && x->has_failed_for_another) {
        ((EngineState *)e)->error = (WispError){0};
        x->has_failed_for_another = false;
    }
    return communicator_agree(engine_communicator(e), error);
}

void ranks_share_error(Engine *e, WispError *error) {
    if (!usable(e) || !ranks_any(e, error->status != WISP_OK))
        return;
    const WispError *all = ranks_gather(e, error, sizeof *error);
    for (int rank = engine_ranks(e) - 1; rank >= 0 && engine_ok(e); rank--)
        if (all[rank].status != WISP_OK)
            *error = all[rank];
}

const void *ranks_gather(Engine *e, const void *own, int64_t bytes) {
    if (!engine_communicator(e))
        return own;
    Communicator *c = usable(e);
    HostBuffer *all = &engine_exchange(e)->gathered, larger = {0};
    const int64_t total = engine_ranks(e) * bytes;
    if (total > all->bytes && host_buffer_reserve(e, &larger, total)) {
        free(all->data);
        *all = larger;
    } else {
        free(larger.data);
    }
    if (!c || !engine_ok(e) || !check(e, c->allgather(c, all->data, own, bytes)))
        memset(all->data, 0xff, (size_t)all->bytes);
    return total > all->bytes ? NULL : all->data;
}

void ranks_broadcast(Engine *e, void *data, int64_t bytes) {
    check(e, communicator_broadcast(usable(e), data, bytes));
}

static void combine(Engine *e, double *values, int64_t count, bool adds) {
    if (!engine_communicator(e))
        return;
    const double *all = ranks_gather(e, values, count * (int64_t)sizeof *values);
    for (int64_t n = 0; n < count; n++) {
        double total = engine_ok(e) ? all[n] : (double)NAN;
        for (int rank = 1; rank < engine_ranks(e) && engine_ok(e); rank++) {
            const double value = all[rank * count + n];
            total = adds ? total + value : value > total || isnan(value) ? value : total;
        }
        values[n] = total;
    }
}

void ranks_sum(Engine *e, double *values, int64_t count) {
    combine(e, values, count, true);
}

void ranks_max(Engine *e, double *values, int64_t count) {
    combine(e, values, count, false);
}

bool ranks_any(Engine *e, bool condition) {
    Communicator *c = usable(e);
    int value = condition;
    if (c)
        check(e, c->maximize(c, &value, 1));
    return value;
}

int64_t ranks_free_bytes(Engine *e) {
    const Communicator *c = engine_communicator(e);
    const int devices = c ? int_max(engine_device_count(&(WispError){0}), 1) : 1;
    const int sharers = c ? (c->node_size + devices - 1) / devices : 1;
    double lack = -(double)engine_free_bytes(e) / sharers;
    ranks_max(e, &lack, 1);
    return engine_ok(e) ? (int64_t)-lack : 0;
}

static void negate_firsts(RowSpan *spans, int64_t count) {
    for (int64_t n = 0; n < count; n++)
        spans[n].first = -spans[n].first;
}

void ranks_join_spans(Engine *e, Array spans) {
    Communicator *c = usable(e);
    RowSpan *copy =
        c ? host_buffer_reserve(e, &engine_exchange(e)->outgoing.host, spans.count * spans.size)
          : NULL;
    if (!copy)
        return;
    array_download(e, copy, spans);
    if (!engine_ok(e))
        return;
    negate_firsts(copy, spans.count);
    check(e, c->maximize(c, (int *)copy, 2 * spans.count));
    negate_firsts(copy, spans.count);
    array_upload(e, spans, copy);
}

void ranks_send(Engine *e, int to, const void *data, int64_t bytes) {
    Communicator *c = usable(e);
    if (c)
        c->send(c, to, data, bytes);
}

void ranks_receive(Engine *e, int from, void *data, int64_t bytes) {
    Communicator *c = usable(e);
    if (c)
        c->receive(c, from, data, bytes);
}

/* Even after a failure, since MPI may still be using the buffers. */
bool ranks_wait(Engine *e) {
    Communicator *c = engine_communicator(e);
    return check(e, !c || c->wait(c));
}
