/* The communicator calls of wisp.h, which load the MPI module when they are first used. */
#include "app/api/loader.h"
#include "app/api/wisp.h"

WispCommunicator *wisp_communicator_world(WispError *error) {
    const MpiModule *mpi = loader_open_mpi(error);
    return mpi ? (WispCommunicator *)mpi->open_world(error) : NULL;
}

WispCommunicator *wisp_communicator_from_mpi(int handle, WispError *error) {
    const MpiModule *mpi = loader_open_mpi(error);
    return mpi ? (WispCommunicator *)mpi->open(handle, error) : NULL;
}

void wisp_communicator_close(WispCommunicator *communicator) {
    Communicator *c = communicator_of(communicator);
    if (c)
        c->close(c);
}

int wisp_communicator_rank(const WispCommunicator *communicator) {
    return communicator_rank(communicator_of(communicator));
}

int wisp_communicator_size(const WispCommunicator *communicator) {
    return communicator_size(communicator_of(communicator));
}

bool wisp_communicator_agree(WispCommunicator *communicator, WispError *error) {
    return communicator_agree(communicator_of(communicator), error);
}
