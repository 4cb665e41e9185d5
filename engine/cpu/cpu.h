/* CPUEngine: aligned host memory, a team of threads, OpenBLAS, LAPACKE and FFTW. */
#ifndef WISP_ENGINE_CPU_CPU_H
#define WISP_ENGINE_CPU_CPU_H

#include "base/text.h"
#include "engine/binding.h"
#include "engine/cpu/team.h"
#include "engine/cpu/tiling.h"
#include "engine/kernel.h"

typedef struct {
    Engine *e;
    const CpuKernel *kernel;
    CpuCall call;
    Tiling tiling;
} CpuRun;

enum { CHAIN_RUNS = 5, CHAIN_ARGS_BYTES = 512 };

/* Launches that are queued to run together. */
typedef struct {
    bool is_open;
    int count;
    CpuRun runs[CHAIN_RUNS];
    _Alignas(16) char args[CHAIN_RUNS][CHAIN_ARGS_BYTES];
} CpuChain;

struct CPUEngine { // NOLINT(clang-analyzer-optin.performance.Padding): the state must come first
    EngineState state;
    int threads;
    Team *team;
    CpuVectors vectors;
    CpuChain chain;
    int64_t most_points; /* of any launch so far */
    int timer;
    double timer_since;
    double seconds[ENGINE_TIMERS];
    _Alignas(64) char partials[CPU_MAX_TILES][SCALAR_BYTES]; /* a reduction's value in each tile */
};

TeamTask cpu_run_tile; /* of a CpuRun */

/* Call it before each pass over a box. Large ones go forward and backward in turn, so that each
 * starts with what the last has left in the cache. */
void cpu_choose_direction(Engine *e, Box box);

/* Queues the launch in the open chain. If it cannot, it runs whatever is queued and returns
 * false. */
bool cpu_chain_enqueue(Engine *e, const CpuRun *run);
void cpu_chain_run(Engine *e);

/* The names and versions of the libraries. */
ShortText cpu_blas_name(void);
ShortText cpu_fft_name(void);

#endif
