#include "engine/host/threads.h"

#include <omp.h>

int host_default_threads(void) {
    return omp_get_max_threads();
}

void host_threads_run(int threads, int count, void (*task)(const void *context, int index),
                      const void *context) {
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
    for (int index = 0; index < count; index++)
        task(context, index);
}

int host_blas_threads(int threads) {
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    return before;
}
