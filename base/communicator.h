/* Communicator: the processes, or ranks, that share one computation. engine/mpi/ implements it.
 *
 * A rank that fails makes no further call but `agree`. That ends the waits of all others, which
 * then return false, as does every call until their own `agree`. So a piece of collective work ends
 * with one `agree` on every rank, however it went, and no failure leaves a rank waiting. */
#ifndef WISP_BASE_COMMUNICATOR_H
#define WISP_BASE_COMMUNICATOR_H

#include "base/types.h"

/* What one rank has sent since the communicator was opened. */
typedef struct {
    int64_t messages, bytes; /* from point to point */
    int64_t collectives;
} Traffic;

typedef struct Communicator Communicator;
struct Communicator {
    int rank, size;
    int node_rank, node_size; /* among the ranks on this machine */
    int cores;                /* this rank's share of the cores that it may run on */
    bool takes_cuda_memory;   /* whether `send` and `receive` accept a CUDA device's addresses */
    Traffic traffic;

    /* These two start a transfer, and `wait` completes all that were started. Messages between two
     * ranks arrive in order, and both must give the same size. */
    void (*send)(Communicator *c, int to, const void *data, int64_t bytes);
    void (*receive)(Communicator *c, int from, void *data, int64_t bytes);
    bool (*wait)(Communicator *c);

    /* Collective. `all` gets the `bytes` of each rank, in order. */
    bool (*allgather)(Communicator *c, void *all, const void *own, int64_t bytes);
    /* Collective. Every rank gets the bytes of rank 0. */
    bool (*broadcast)(Communicator *c, void *data, int64_t bytes);
    /* Collective. Each value becomes its maximum over the ranks. */
    bool (*maximize)(Communicator *c, int *values, int64_t count);

    /* Collective. If any rank has failed, `error` becomes on every rank that of the first such
     * rank, and the result is false. What a rank reports after a call above returned false does not
     * count. */
    bool (*agree)(Communicator *c, WispError *error);
    /* Collective. It also finalises MPI, if opening it initialised that. */
    void (*close)(Communicator *c);
};

/* These take NULL for a process that runs alone. */

/* wisp.h has the same object under an opaque type. */
struct WispCommunicator;
static inline Communicator *communicator_of(const struct WispCommunicator *opaque) {
    return (Communicator *)opaque;
}

static inline int communicator_rank(const Communicator *c) {
    return c ? c->rank : 0;
}
static inline int communicator_size(const Communicator *c) {
    return c ? c->size : 1;
}
static inline bool communicator_broadcast(Communicator *c, void *data, int64_t bytes) {
    return !c || c->broadcast(c, data, bytes);
}
/* Collective. Returns rank 0's answer, to a question that only it can answer, or that depends on a
 * clock. */
static inline bool communicator_decide(Communicator *c, bool answer) {
    communicator_broadcast(c, &answer, sizeof answer);
    return answer;
}
static inline bool communicator_agree(Communicator *c, WispError *error) {
    return c ? c->agree(c, error) : error->status == WISP_OK;
}

/* The one table that lib/wisp/mpi.so exports, as `wisp_mpi`. Both calls are collective. */
enum { MPI_MODULE_VERSION = 1 };
typedef struct {
    int version;
    /* All the ranks that the launcher started. It initialises MPI unless the program has. */
    Communicator *(*open_world)(WispError *error);
    /* A duplicate of the communicator whose MPI_Comm_c2f is `handle`. */
    Communicator *(*open)(int handle, WispError *error);
} MpiModule;
extern const MpiModule wisp_mpi;

#endif
