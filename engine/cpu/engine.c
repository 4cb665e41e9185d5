/* Opening and describing the CPU engine. */
#include <omp.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/system.h"
#include "base/text.h"
#include "engine/cpu/cpu.h"

#ifdef __x86_64__
static const char *const vector_names[CPU_VECTOR_KINDS] = {"sse2", "avx2", "avx512"};
#else
static const char *const vector_names[CPU_VECTOR_KINDS] = {"baseline", "avx2", "avx512"};
#endif

static CpuVectors widest_vectors(void) {
#if defined __x86_64__ && defined __GNUC__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return CPU_BASELINE;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return wide ? CPU_AVX512 : CPU_AVX2;
#else
    return CPU_BASELINE;
#endif
}

/* Selects the widest instruction set that the processor has, up to any cap in WISP_CPU_VECTORS. */
static bool choose_vectors(CpuVectors *vectors, WispError *error) {
    *vectors = widest_vectors();
    const char *cap = getenv("WISP_CPU_VECTORS");
    if (!cap || !*cap)
        return true;
    for (CpuVectors kind = CPU_BASELINE; kind < CPU_VECTOR_KINDS; kind++)
        if (strcmp(cap, vector_names[kind]) == 0) {
            *vectors = kind < *vectors ? kind : *vectors;
            return true;
        }
    return error_set(error, WISP_BAD_INPUT, "WISP_CPU_VECTORS is '%s'; it takes %s, %s or %s", cap,
                     vector_names[0], vector_names[1], vector_names[2]);
}

static bool check_compiled(CpuVectors vectors, WispError *error) {
#ifdef CPU_ONLY_VECTORS
    const CpuVectors compiled = CPU_ONLY_VECTORS;
#else
    const CpuVectors compiled = vectors;
#endif
    return vectors == compiled ||
           error_set(
               error, WISP_UNAVAILABLE,
               "this build has only %s code, and %s is needed here; build without WISP_NATIVE",
               vector_names[compiled], vector_names[vectors]);
}

int engine_device_count(WispError *error) {
    (void)error;
    return 1;
}

static void run_host_tasks(Engine *e, int count, HostTask *task, const void *context) {
    team_run(e->team, count, task, context);
}

Engine *engine_create(int device, int threads, WispError *error) {
    CpuVectors vectors;
    if (!choose_vectors(&vectors, error) || !check_compiled(vectors, error))
        return NULL;
    if (device != 0) {
        error_set(error, WISP_UNAVAILABLE, "there is no device %d; the CPU is device 0", device);
        return NULL;
    }
    Engine *e = aligned_alloc(_Alignof(Engine), sizeof *e);
    if (!e) {
        error_set(error, WISP_FAILED, "the host is out of memory");
        return NULL;
    }
    *e = (Engine){.state = {.takes_fft_batches = true, .memory_kind = MEMORY_HOST},
                  .threads = int_min(threads > 0 ? threads : omp_get_max_threads(), CPU_MAX_TILES),
                  .vectors = vectors,
                  .timer = ENGINE_NO_TIMER};
    e->state.run_host_tasks = run_host_tasks;
    e->state.host_threads = e->threads;
    e->team = team_create(e->threads, error);
    if (e->team)
        return e;
    free(e);
    return NULL;
}

void engine_destroy(Engine *e) {
    if (!e)
        return;
    array_free(e, &e->state.workspace);
    team_destroy(e->team);
    free(e);
}

int64_t engine_free_bytes(Engine *e) {
    (void)e;
    return host_free_bytes();
}

void engine_describe(Engine *e, WispEngineInfo *info) {
    *info = (WispEngineInfo){.name = "cpu",
                             .threads = e->threads,
                             .precision = REAL_PRECISION,
                             .free_bytes = engine_free_bytes(e)};
    host_processor_name(info->device, sizeof info->device);
    text_format(info->libraries, sizeof info->libraries, "%s; %s; %s", vector_names[e->vectors],
                cpu_blas_name().text, cpu_fft_name().text);
}

void engine_synchronize(Engine *e) {
    (void)e; /* a launch is done when it returns */
}

void engine_charge(Engine *e, int timer) {
    const double now = clock_seconds();
    if (e->timer != ENGINE_NO_TIMER)
        e->seconds[e->timer] += now - e->timer_since;
    e->timer = timer;
    e->timer_since = now;
}

void engine_collect_timers(Engine *e, double seconds[ENGINE_TIMERS]) {
    engine_charge(e, e->timer);
    for (int timer = 0; timer < ENGINE_TIMERS; timer++) {
        seconds[timer] += e->seconds[timer];
        e->seconds[timer] = 0;
    }
}
