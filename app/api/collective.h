/* How a call of wisp.h keeps the ranks in step. Whatever may fail on some ranks alone is followed
 * by one of these collective checks, so that all ranks go on, or all return the same error. */
#ifndef WISP_APP_API_COLLECTIVE_H
#define WISP_APP_API_COLLECTIVE_H

#include <stddef.h>

#include "base/communicator.h"

/* Returns whether every rank is `ok`. One that is not has its cause in `error`. */
bool all_ranks_ok(Communicator *c, bool ok, WispError *error);

/* The same, and fails if the ranks' values differ. `what` names them in the message. */
bool all_ranks_alike(Communicator *c, bool ok, const char *what, const void *value, size_t bytes,
                     WispError *error);

#endif
