/* MUMPS keeps state in global variables, so its calls take turns. */
#ifndef WISP_ENGINE_HOST_LOCK_H
#define WISP_ENGINE_HOST_LOCK_H

/* A process with several copies of this code, one in each module, must give them all one
 * pthread_mutex_t before their first use. */
void host_lock_share(void *mutex);

#endif
