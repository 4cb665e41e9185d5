/* A variant program that joins its engine to the launcher's ranks, and adds up their numbers. */
#include <stdio.h>

#include "engine/ranks.h"

int main(void) {
    WispError error = {0};
    Communicator *world = wisp_mpi.open_world(&error);
    Engine *e = world ? engine_create(0, 1, &error) : NULL;
    if (!e)
        return (int)error.status;
    engine_join(e, world);
    double sum = engine_rank(e);
    ranks_sum(e, &sum, 1);
    if (ranks_agree(e, &error) && engine_rank(e) == 0)
        printf("0 + 1 + ... = %g\n", sum);
    engine_leave(e);
    engine_destroy(e);
    world->close(world);
    return (int)error.status;
}
