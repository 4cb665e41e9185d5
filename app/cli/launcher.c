#include "app/cli/launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/platform.h"
#include "base/text.h"

/* The first that is set counts, since mpirun may itself use a Slurm step. A batch script has
 * SLURM_NTASKS too, but only a step has SLURM_STEP_NUM_TASKS. */
static const struct {
    const char *size, *rank;
} variables[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                 {"PMI_SIZE", "PMI_RANK"},
                 {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

typedef struct {
    const char *variable;
    long size, rank;
} Launch;

static Launch launch;
static Communicator *world;

static Launch read_launch(void) {
    const char *wanted = getenv("WISP_MPI");
    for (int n = 0; n < COUNT_OF(variables) && !(wanted && strcmp(wanted, "0") == 0); n++) {
        const char *size = getenv(variables[n].size), *rank = getenv(variables[n].rank);
        if (size && rank)
            return (Launch){variables[n].size, strtol(size, NULL, 10), strtol(rank, NULL, 10)};
    }
    return (Launch){.size = 1};
}

bool launcher_join(WispError *error) {
    launch = read_launch();
    if (launch.size <= 1)
        return true;
    WispError cause = {0};
    world = communicator_of(wisp_communicator_world(&cause));
    if (world && world->size != launch.size) {
        error_set(&cause, WISP_BAD_INPUT,
                  "MPI has joined %d, so the launcher may be another MPI's, or srun may need "
                  "--mpi=pmix",
                  world->size);
        world->close(world);
        world = NULL;
    }
    if ((world ? world->rank : launch.rank) > 0)
        platform_discard_output();
    return world || error_set(error, WISP_BAD_INPUT,
                              "the launcher started %ld processes (%s), but %s; start one, or set "
                              "WISP_MPI=0 if each has its own work",
                              launch.size, launch.variable, cause.message);
}

bool launcher_is_present(void) {
    return launch.variable != NULL;
}

Communicator *launcher_communicator(void) {
    return world;
}

/* Finalising MPI waits for all ranks. Without MPI, the others can only give rank 0 some time. */
void launcher_leave(void) {
    if (!world && launch.size > 1 && launch.rank > 0)
        sleep(1);
    if (world)
        world->close(world);
    world = NULL;
}

WispEngine *launcher_open_engine(const WispEngineOptions *options, bool names_device,
                                 WispError *error) {
    return wisp_engine_open_on((WispCommunicator *)world, options,
                               world && !names_device ? WISP_DEVICE_BY_RANK : WISP_DEVICE_AS_GIVEN,
                               error);
}

bool launcher_check_alone(const char *what, WispError *error) {
    return !world ||
           error_set(error, WISP_BAD_INPUT,
                     "%s runs on one rank only, not on %d; start it without mpirun or srun", what,
                     world->size);
}
