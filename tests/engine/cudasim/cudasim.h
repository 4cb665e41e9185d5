/* A strict CUDA simulator: what tests may ask of it. docs/gpu.md lists its rules. A call that
 * breaks one prints why and aborts. It serves one thread at a time.
 *
 * CUDASIM_FAIL=call:status makes every such call fail, CUDASIM_DRIVER sets the driver's version,
 * and CUDASIM_MEGABYTES the memory of each of the two devices. With CUDASIM_PAGING=0 managed memory
 * cannot exceed that, as on WSL. */
#ifndef WISP_TESTS_ENGINE_CUDASIM_CUDASIM_H
#define WISP_TESTS_ENGINE_CUDASIM_CUDASIM_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    long calls;
    long launches; /* a graph counts once */
    long kernels;
    long uploads, downloads;
    long waits;
    long allocations;
    long graphs; /* that were instantiated */
    long alive;  /* allocations, handles and the like that are not yet released */
} CudasimCounts;

CudasimCounts cudasim_counts(void);

/* Since the counts were kept in `before`. */
#define SPENT(member) (cudasim_counts().member - before.member)

/* What a CUDA-aware MPI does: it tells device memory from the host's, and copies between the two at
 * once, whatever work is still waiting in a stream. */
int cudasim_is_device_memory(const void *address, long bytes);
void cudasim_copy_now(void *to, const void *from, long bytes);

/* Makes call number `calls` fail, as counted above. */
void cudasim_fail_call(long calls);

/* The name of the call that then failed; empty until it has. */
const char *cudasim_failed_call(void);

#ifdef __cplusplus
}
#endif
#endif
