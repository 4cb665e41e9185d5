/* A second process, which runs one precision of the self-test. A thread would not do, since a
 * driver may compile only one program at a time. */
#ifndef WISP_APP_CLI_COMMANDS_SELFTEST_CHILD_H
#define WISP_APP_CLI_COMMANDS_SELFTEST_CHILD_H

#include <sys/types.h>

#include "app/cli/options.h"

typedef struct {
    WispCheck check;
    char name[96];
} SentCheck;

typedef struct {
    pid_t pid; /* not positive if there is no child */
    int socket;
    SentCheck last;
} SelftestChild;

/* Call it before any engine is opened, since a driver does not survive a fork. The child waits. */
SelftestChild selftest_child_fork(const Options *options);

/* Has it run all the checks on that engine. Returns false if there is no child. */
bool selftest_child_start(SelftestChild *child, const WispEngineInfo *engine);

/* Waits for the next result, whose name lasts until the next call. */
WispCheck selftest_child_next(SelftestChild *child);

void selftest_child_end(SelftestChild *child);

#endif
