/* The transfer of message buffers on the engine: from its own memory where MPI takes that, and
 * through the host where not. */
#include "engine/exchange.h"

/* Whether MPI takes the engine's own addresses. */
static bool is_direct(const Engine *e) {
    const EngineState *state = (const EngineState *)e;
    return state->memory_kind == MEMORY_HOST ||
           (state->memory_kind == MEMORY_CUDA && state->communicator->takes_cuda_memory &&
            !state->has_unified_memory);
}

Array messages_buffer(Engine *e, Messages *m, int size) {
    return array_reserve(e, &m->buffer, m->elements * size);
}

char *messages_reserve(Engine *e, Messages *m, int size) {
    const Array used = messages_buffer(e, m, size);
    return is_direct(e) ? (char *)used.view.address : host_buffer_reserve(e, &m->host, used.count);
}

void messages_post(Engine *e, const Messages *m, char *address, int size, bool sends) {
    for (int first = 0, n = 1; n <= m->count && engine_ok(e); n++) {
        if (n < m->count && m->pieces[n].rank == m->pieces[first].rank)
            continue;
        const int64_t start = m->pieces[first].offset,
                      end = n < m->count ? m->pieces[n].offset : m->elements;
        if (sends)
            ranks_send(e, m->pieces[first].rank, address + start * size, (end - start) * size);
        else
            ranks_receive(e, m->pieces[first].rank, address + start * size, (end - start) * size);
        first = n;
    }
}

/* It first waits until MPI may read the outgoing buffer. The engine has then also read what the
 * last transfer brought, so MPI may write the incoming one. */
void messages_start(Engine *e, Messages *outgoing, Messages *incoming, int size) {
    char *from = messages_reserve(e, outgoing, size), *to = messages_reserve(e, incoming, size);
    if (is_direct(e))
        engine_synchronize(e);
    else
        array_download(e, from, messages_buffer(e, outgoing, size));
    messages_post(e, incoming, to, size, false);
    messages_post(e, outgoing, from, size, true);
}

bool messages_finish(Engine *e, Messages *incoming, int size) {
    if (ranks_wait(e) && !is_direct(e))
        array_upload(e, messages_buffer(e, incoming, size), incoming->host.data);
    return engine_ok(e);
}
