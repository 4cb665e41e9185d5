/* The threads that share a launch.
 *
 * An OpenMP region ends only when each of its threads has come by, and beside another busy process
 * that takes a time slice. Here a run waits only for tasks that are under way: a thread that gets
 * no core takes none, and the others take its share. */
#ifndef WISP_ENGINE_CPU_TEAM_H
#define WISP_ENGINE_CPU_TEAM_H

#include "base/error.h"

typedef struct Team Team;
typedef void TeamTask(const void *context, int index);

/* The caller counts as one of them. */
Team *team_create(int threads, WispError *error);
void team_destroy(Team *team); /* takes NULL */

/* Runs the task for each index below `count`, with denormals flushed. A thread starts on the same
 * stretch of indices at every run, and so finds its data in its own cache. */
void team_run(Team *team, int count, TeamTask *task, const void *context);

#endif
