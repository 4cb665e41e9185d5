/* The solver calls of wisp.h, which forward to the engine's module. */
#include "app/api/objects.h"
#include "base/error.h"

enum { MAX_ITERATIONS = 10000 };

static double default_tolerance(const WispEngine *engine) {
    return engine->info.precision == WISP_F64 ? 1e-10 : 1e-5;
}

WispPowerOptions wisp_power_defaults(const WispEngine *engine) {
    return (WispPowerOptions){default_tolerance(engine), MAX_ITERATIONS, .count = 1};
}

bool wisp_power(WispEngine *engine, const WispMatrix *A, const WispPowerOptions *options,
                WispPowerResult *result, WispError *error) {
    return engine->module->spectrum_of_matrix(engine->e, A, options, result, error);
}

bool wisp_power_random(WispEngine *engine, int64_t n, const WispPowerOptions *options,
                       WispPowerResult *result, WispError *error) {
    return engine->module->spectrum_of_random(engine->e, n, options, result, error);
}

WispSolveOptions wisp_solve_defaults(const WispEngine *engine) {
    return (WispSolveOptions){WISP_METHOD_AUTO, default_tolerance(engine), MAX_ITERATIONS};
}

bool wisp_solve(WispEngine *engine, const WispMatrix *A, const WispMatrix *B,
                const WispSolveOptions *options, WispSolveResult *result, WispError *error) {
    return engine->module->linear_system_solve(engine->e, A, B, options, result, error);
}
