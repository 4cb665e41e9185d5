/* OpenMP's threads, for an engine that has none of its own. */
#ifndef WISP_ENGINE_HOST_THREADS_H
#define WISP_ENGINE_HOST_THREADS_H

int host_default_threads(void);
void host_threads_run(int threads, int count, void (*task)(const void *context, int index),
                      const void *context);

/* Sets how many threads the caller's next calls of OpenBLAS use, and returns the number before,
 * which must be restored. */
int host_blas_threads(int threads);

#endif
