/* CPUEngine: aligned host memory, OpenMP threads, OpenBLAS, LAPACKE and FFTW. */
#ifndef WISP_ENGINE_CPU_CPU_H
#define WISP_ENGINE_CPU_CPU_H

#include "base/text.h"
#include "engine/binding.h"
#include "engine/kernel.h"

enum { CPU_MAX_TILES = 256 };

struct CPUEngine {
    EngineState state;
    int threads;
    CpuVectors vectors;
    int timer;
    double timer_since;
    double seconds[ENGINE_TIMERS];
    _Alignas(64) char partials[CPU_MAX_TILES][SCALAR_BYTES]; /* a reduction's value in each tile */
};

/* The libraries, with their versions. */
Phrase cpu_blas_name(void);
Phrase cpu_fft_name(void);

#endif
