/* The ranks that mpirun or srun has started. All run the same command, and only rank 0 prints. */
#ifndef WISP_APP_CLI_LAUNCHER_H
#define WISP_APP_CLI_LAUNCHER_H

#include "app/api/wisp.h"
#include "base/communicator.h"

/* Joins the other ranks, if the environment shows that a launcher has started several. */
bool launcher_join(WispError *error);

/* NULL if this process runs alone. */
Communicator *launcher_communicator(void);

/* Call it once all is printed: a launcher kills the other ranks when one exits with a failure. */
void launcher_leave(void);

/* Collective. Opens an engine on all the ranks. */
WispEngine *launcher_open_engine(const WispEngineOptions *options, bool names_device,
                                 WispError *error);

/* Fails if there are several ranks. `what` is the part of the command that needs to be alone. */
bool launcher_check_alone(const char *what, WispError *error);

/* Whether a launcher started this process, even as its only one. */
bool launcher_is_present(void);

#endif
