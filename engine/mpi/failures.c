/* How all ranks learn that one has failed. It sends each a notice, which ends their waits. Then
 * they complete or cancel what was in flight, so that the communicator can be used again, or
 * closed. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/mpi/group.h"

typedef struct {
    Collective last;
    int64_t has_failed;
} RankState;

/* Takes the first rank's error. Unless that is rank 0, the message names it. */
static void read_notices(Group *g, const RankState *states) {
    WispError first = {0}, next;
    int first_rank = 0;
    for (int rank = 0; rank < g->communicator.size; rank++) {
        if (!states[rank].has_failed)
            continue;
        MPI_Recv(&next, sizeof next, MPI_BYTE, rank, 0, g->control, MPI_STATUS_IGNORE);
        if (first.status == WISP_OK) {
            first = next;
            first_rank = rank;
        }
    }
    g->failure = (WispError){0};
    if (first_rank == 0)
        g->failure = first;
    else
        error_set(&g->failure, first.status, "%s (on rank %d)", first.message, first_rank);
}

static void cancel_receives(Group *g) {
    for (int n = 0; n < g->count; n++) {
        if (g->sources[n] == MPI_PROC_NULL || g->requests[n] == MPI_REQUEST_NULL)
            continue;
        MPI_Status status;
        int was_cancelled;
        MPI_Cancel(&g->requests[n]);
        MPI_Wait(&g->requests[n], &status); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
        MPI_Test_cancelled(&status, &was_cancelled);
        g->received[g->sources[n]] -= was_cancelled;
    }
}

static void discard_messages(Group *g) {
    for (int rank = 0; rank < g->communicator.size; rank++)
        for (; g->received[rank] < g->expected[rank]; g->received[rank]++) {
            MPI_Status status;
            int bytes;
            MPI_Probe(rank, 0, g->work, &status);
            MPI_Get_count(&status, MPI_BYTE, &bytes);
            void *data = group_allocate(bytes, 1);
            MPI_Recv(data, bytes, MPI_BYTE, rank, 0, g->work, MPI_STATUS_IGNORE);
            free(data);
        }
}

/* A collective cannot be cancelled, so the ranks that have not started it join with zeros. */
static void complete_collective(Group *g, const RankState *states) {
    const int size = g->communicator.size;
    char *zeros = NULL;
    for (int rank = 0; rank < size; rank++)
        if (states[rank].last.number > g->last.number) {
            group_wait(g, &g->collective, 1, false); /* which all have started */
            g->last = states[rank].last;
            zeros = group_allocate(g->last.count, g->last.kind == ALLGATHER ? size + 1 : 4);
            group_start_collective(g, zeros + (g->last.kind == ALLGATHER) * g->last.count, zeros);
        }
    group_wait(g, &g->collective, 1, false);
    free(zeros);
}

static void recover(Group *g, bool has_failed) {
    RankState *states = group_allocate(g->communicator.size, sizeof *states);
    const RankState own = {g->last, has_failed};
    MPI_Allgather(&own, sizeof own, MPI_BYTE, states, sizeof own, MPI_BYTE, g->control);
    MPI_Alltoall(g->sent, 1, MPI_INT64_T, g->expected, 1, MPI_INT64_T, g->control);
    read_notices(g, states);
    cancel_receives(g);
    discard_messages(g);
    group_wait(g, g->requests, g->count, false);
    g->count = 0;
    complete_collective(g, states);
    free(states);
}

void group_settle(Group *g, const WispError *own) {
    const int notices = own ? g->communicator.size : 0;
    MPI_Request *requests = group_allocate(1 + notices, sizeof(MPI_Request));
    for (int rank = 0; rank < notices; rank++)
        MPI_Isend(own, sizeof *own, MPI_BYTE, rank, 0, g->control, &requests[1 + rank]);
    int any_has_failed = own != NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &any_has_failed, 1, MPI_INT, MPI_MAX, g->control, requests);
    group_wait(g, requests, 1, false);
    g->communicator.traffic.collectives++;
    if (any_has_failed)
        recover(g, own != NULL);
    group_wait(g, requests + 1, notices, false);
    free(requests);
}
