/* Preloaded, it aborts if two threads are in HDF5 at once, which only a thread-safe build allows.
 * It watches the calls that an export makes most, and lingers in each. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef long Call(long, long, long, long, long, long);

static atomic_int threads_inside, calls;
static _Thread_local int depth;

static long watch(const char *name, const long words[6]) {
    if (depth++ == 0 && threads_inside++ > 0) {
        fprintf(stderr, "two threads are in HDF5, one of them in %s\n", name);
        abort();
    }
    calls++;
    usleep(depth == 1 ? 200 : 0);
    Call *call = (Call *)dlsym(RTLD_NEXT, name);
    const long result = call(words[0], words[1], words[2], words[3], words[4], words[5]);
    threads_inside -= --depth == 0;
    return result;
}

#define WATCH(name)                                                                          \
    __attribute__((visibility("default"))) long name(long a, long b, long c, long d, long e, \
                                                     long f) {                               \
        return watch(#name, (long[]){a, b, c, d, e, f});                                     \
    }

WATCH(H5open)
WATCH(H5Tcopy)
WATCH(H5Tget_size)
WATCH(H5Awrite)
WATCH(H5Dopen2)
WATCH(H5Dwrite)
WATCH(H5Dwrite_chunk)
WATCH(H5Fflush)
WATCH(H5Idec_ref)

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "watched %d calls of HDF5\n", calls);
}
