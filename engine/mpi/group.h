/* The Communicator on MPI. */
#ifndef WISP_ENGINE_MPI_GROUP_H
#define WISP_ENGINE_MPI_GROUP_H

#include <mpi.h>

#include "base/communicator.h"

typedef enum { ALLGATHER, BITWISE_OR, MAXIMUM } CollectiveKind;

/* Each of these needs every rank, so no rank is ever more than one ahead of another. */
typedef struct {
    int64_t number; /* how many this rank has started */
    int kind, count;
} Collective;

typedef struct {
    Communicator communicator;
    MPI_Comm work, control; /* the second carries only what `agree` sends */
    bool finalizes;

    MPI_Request *requests;
    int *sources; /* of each request that receives; else MPI_PROC_NULL */
    int count, capacity;

    /* A message's number between two ranks tells what a failure has left unmatched. */
    int64_t *sent, *received, *expected;
    Collective last;
    MPI_Request collective;

    WispError failure; /* that ended a wait, until `agree` reports it */
} Group;

/* Starts g->last. `own` counts only for ALLGATHER; the others work in place. */
void group_start_collective(Group *g, void *all, const void *own);
/* Completes the requests, and lets other work have the core meanwhile. If it `heeds` notices of
 * failure, it returns false as soon as there is one. */
bool group_wait(const Group *g, MPI_Request *requests, int count, bool heeds);
/* Collective. Finds whether any rank has failed, and if so sets g->failure and clears all that is
 * in flight. `own` is NULL if this rank has not failed. */
void group_settle(Group *g, const WispError *own);

/* As calloc. A rank that cannot get these few bytes cannot tell the others either, so it ends the
 * job. */
void *group_allocate(int64_t count, int64_t size);

#endif
