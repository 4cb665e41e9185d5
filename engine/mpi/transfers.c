/* Opening a communicator, and its transfers. All are nonblocking, so that a wait can end when
 * another rank fails. */
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/platform.h"
#include "engine/mpi/group.h"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

enum { LONGEST_MESSAGE = 1 << 30 }; /* bytes; MPI counts in ints */

/* A wait spins for the first time, then yields the core, and after the second sleeps. */
static const double SPIN_SECONDS = 2e-5, YIELD_SECONDS = 2e-2;

void *group_allocate(int64_t count, int64_t size) {
    void *memory = calloc((size_t)count + 1, (size_t)size);
    if (!memory)
        MPI_Abort(MPI_COMM_WORLD, WISP_FAILED);
    return memory;
}

bool group_wait(const Group *g, MPI_Request *requests, int count, bool heeds) {
    const double started = clock_seconds();
    for (int is_done, has_notice = 0; !has_notice;) {
        MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE);
        if (is_done)
            return true;
        const double waited = clock_seconds() - started;
        if (waited > YIELD_SECONDS)
            nanosleep(&(struct timespec){0, 50000}, NULL);
        else if (waited > SPIN_SECONDS)
            sched_yield();
        if (heeds && waited > YIELD_SECONDS)
            MPI_Iprobe(MPI_ANY_SOURCE, 0, g->control, &has_notice, MPI_STATUS_IGNORE);
    }
    return false;
}

static bool is_sound(const Group *g) {
    return g->failure.status == WISP_OK;
}

static bool complete(Group *g, MPI_Request *requests, int count) {
    if (is_sound(g) && !group_wait(g, requests, count, true))
        group_settle(g, NULL);
    return is_sound(g);
}

static void *enlarged(void *old, int count, int capacity, int64_t size) {
    void *room = group_allocate(capacity, size);
    if (old)
        memcpy(room, old, (size_t)(count * size));
    free(old);
    return room;
}

static MPI_Request *new_request(Group *g, int source) {
    if (g->count == g->capacity) {
        g->capacity = 2 * g->capacity + 64;
        g->requests = enlarged(g->requests, g->count, g->capacity, sizeof(MPI_Request));
        g->sources = enlarged(g->sources, g->count, g->capacity, sizeof *g->sources);
    }
    g->sources[g->count] = source;
    return &g->requests[g->count++];
}

static int piece_length(int64_t left) {
    return left < LONGEST_MESSAGE ? (int)left : LONGEST_MESSAGE;
}

/* A large message moves only while its receiver is in a call of MPI. So this lets MPI make
 * progress: a rank that is behind then takes what waits for it now, and holds up no sender. */
static void start_send(Communicator *c, int to, const void *data, int64_t bytes) {
    Group *g = (Group *)c;
    for (int64_t done = 0; done < bytes && is_sound(g); done += LONGEST_MESSAGE) {
        MPI_Isend((const char *)data + done, piece_length(bytes - done), MPI_BYTE, to, 0, g->work,
                  new_request(g, MPI_PROC_NULL));
        MPI_Request_get_status(g->requests[g->count - 1], &(int){0}, MPI_STATUS_IGNORE);
        g->sent[to]++;
        c->traffic.messages++;
    }
    c->traffic.bytes += bytes;
}

static void start_receive(Communicator *c, int from, void *data, int64_t bytes) {
    Group *g = (Group *)c;
    for (int64_t done = 0; done < bytes && is_sound(g); done += LONGEST_MESSAGE) {
        MPI_Irecv((char *)data + done, piece_length(bytes - done), MPI_BYTE, from, 0, g->work,
                  new_request(g, from));
        g->received[from]++;
    }
}

static bool wait_for_transfers(Communicator *c) {
    Group *g = (Group *)c;
    const bool is_complete = complete(g, g->requests, g->count);
    g->count = 0;
    return is_complete;
}

void group_start_collective(Group *g, void *all, const void *own) {
    const int count = g->last.count;
    if (g->last.kind == ALLGATHER)
        MPI_Iallgather(own, count, MPI_BYTE, all, count, MPI_BYTE, g->work, &g->collective);
    else if (g->last.kind == BITWISE_OR)
        MPI_Iallreduce(MPI_IN_PLACE, all, count, MPI_BYTE, MPI_BOR, g->work, &g->collective);
    else
        MPI_Iallreduce(MPI_IN_PLACE, all, count, MPI_INT, MPI_MAX, g->work, &g->collective);
}

static bool run_collective(Group *g, CollectiveKind kind, void *all, const void *own,
                           int64_t count) {
    if (count > INT_MAX)
        MPI_Abort(g->work, WISP_FAILED);
    if (count == 0 || !is_sound(g))
        return is_sound(g);
    g->last = (Collective){g->last.number + 1, kind, (int)count};
    g->communicator.traffic.collectives++;
    group_start_collective(g, all, own);
    return complete(g, &g->collective, 1);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Testall for a wait
static bool allgather(Communicator *c, void *all, const void *own, int64_t bytes) {
    return run_collective((Group *)c, ALLGATHER, all, own, bytes);
}

/* MPI's own broadcast would let rank 0 run ahead. */
static bool broadcast(Communicator *c, void *data, int64_t bytes) {
    if (c->rank > 0 && bytes > 0)
        memset(data, 0, (size_t)bytes);
    return run_collective((Group *)c, BITWISE_OR, data, NULL, bytes);
}

static bool maximize(Communicator *c, int *values, int64_t count) {
    return run_collective((Group *)c, MAXIMUM, values, NULL, count);
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static bool agree(Communicator *c, WispError *error) {
    Group *g = (Group *)c;
    if (is_sound(g))
        group_settle(g, error->status == WISP_OK ? NULL : error);
    if (is_sound(g))
        return true;
    *error = g->failure;
    g->failure.status = WISP_OK;
    return false;
}

/* A program may have finalised MPI first, as mpi4py does at its exit. */
static void close_group(Communicator *c) {
    Group *g = (Group *)c;
    int is_over;
    MPI_Finalized(&is_over);
    if (!is_over) {
        MPI_Comm_free(&g->work);
        MPI_Comm_free(&g->control);
    }
    if (!is_over && g->finalizes)
        MPI_Finalize();
    free(g->requests);
    free(g->sources);
    free(g->sent);
    free(g);
}

/* Each core is shared evenly among the ranks that the launcher has let run on it. */
static void place_on_node(Group *g) {
    Communicator *c = &g->communicator;
    MPI_Comm node;
    MPI_Comm_split_type(g->control, MPI_COMM_TYPE_SHARED, c->rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &c->node_rank);
    MPI_Comm_size(node, &c->node_size);
    int allowed[PLATFORM_MAX_CORES], users[PLATFORM_MAX_CORES];
    platform_allowed_cores(allowed);
    MPI_Allreduce(allowed, users, PLATFORM_MAX_CORES, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);
    double share = 1e-6;
    for (int core = 0; core < PLATFORM_MAX_CORES; core++)
        share += allowed[core] ? 1.0 / users[core] : 0;
    c->cores = share < 1 ? 1 : (int)share;
}

static bool is_cuda_aware(void) {
#ifdef MPIX_CUDA_AWARE_SUPPORT /* Open MPI; it is 0 if the build has no such support */
    return MPIX_Query_cuda_support();
#elif defined MPIX_GPU_SUPPORT_CUDA /* MPICH */
    int is_aware = 0;
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_aware);
    return is_aware;
#else
    return false;
#endif
}

static Group *group_of(MPI_Comm parent) {
    Group *g = group_allocate(1, sizeof *g);
    Communicator *c = &g->communicator;
    *c = (Communicator){.takes_cuda_memory = is_cuda_aware(),
                        .send = start_send,
                        .receive = start_receive,
                        .wait = wait_for_transfers,
                        .allgather = allgather,
                        .broadcast = broadcast,
                        .maximize = maximize,
                        .agree = agree,
                        .close = close_group};
    MPI_Comm_dup(parent, &g->work);
    MPI_Comm_set_errhandler(g->work, MPI_ERRORS_ARE_FATAL); /* a lost rank cannot be replaced */
    MPI_Comm_dup(g->work, &g->control);
    MPI_Comm_rank(g->work, &c->rank);
    MPI_Comm_size(g->work, &c->size);
    g->collective = MPI_REQUEST_NULL;
    g->sent = group_allocate(3 * (int64_t)c->size, sizeof *g->sent);
    g->received = g->sent + c->size;
    g->expected = g->received + c->size;
    place_on_node(g);
    return g;
}

static bool is_running(WispError *error) {
    int has_begun, is_over;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&is_over);
    return (has_begun && !is_over) ||
           error_set(error, WISP_BAD_INPUT, "MPI %s",
                     is_over ? "has been finalised" : "has not been initialised");
}

static Communicator *open_world(WispError *error) {
    int has_begun, provided;
    MPI_Initialized(&has_begun);
    if (!has_begun)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    if (!is_running(error))
        return NULL;
    Group *g = group_of(MPI_COMM_WORLD);
    g->finalizes = !has_begun;
    return &g->communicator;
}

static Communicator *open_handle(int handle, WispError *error) {
    if (!is_running(error))
        return NULL;
    MPI_Comm parent = MPI_Comm_f2c(handle);
    if (parent && parent != MPI_COMM_NULL)
        return &group_of(parent)->communicator;
    error_set(error, WISP_BAD_INPUT, "%d is not the Fortran handle of an MPI communicator", handle);
    return NULL;
}

__attribute__((visibility("default")))
const MpiModule wisp_mpi = {MPI_MODULE_VERSION, open_world, open_handle};
