/* CPUEngine: aligned host memory and OpenMP threads. */
#ifndef WISP_ENGINE_CPU_CPU_H
#define WISP_ENGINE_CPU_CPU_H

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

#endif
