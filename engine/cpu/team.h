/* The work-stealing thread pool that runs launches.
 *
 * An OpenMP region ends only when every thread has reached its barrier, which costs a whole time
 * slice if another process holds a core. Here a run waits only for tasks that have started. A
 * thread that gets no core takes no task, and the others steal its share. */
#ifndef WISP_ENGINE_CPU_TEAM_H
#define WISP_ENGINE_CPU_TEAM_H

#include "base/error.h"

typedef struct Team Team;
typedef void TeamTask(const void *context, int index);

/* The calling thread counts as one of the `threads`. */
Team *team_create(int threads, WispError *error);
void team_destroy(Team *team); /* takes NULL */

/* Runs the task for each index below `count`, with denormals flushed to zero. A thread starts on
 * the same range of indices in every run, so it finds its data in its own cache. */
void team_run(Team *team, int count, TeamTask *task, const void *context);

/* Reverses the order in which each thread goes through its share of the tasks. */
void team_turn(Team *team);
bool team_is_backward(const Team *team);

#endif
