/* The solver calls of wisp.h, which forward to the engine's module. */
#include <stdlib.h>

#include "app/api/collective.h"
#include "app/api/objects.h"
#include "base/error.h"

enum { MAX_ITERATIONS = 10000 };

static double default_tolerance(const WispEngine *engine) {
    return engine->info.precision == WISP_F64 ? 1e-10 : 1e-5;
}

WispPowerOptions wisp_power_defaults(const WispEngine *engine) {
    return (WispPowerOptions){default_tolerance(engine), MAX_ITERATIONS, .count = 1};
}

bool wisp_eigenpairs(WispEngine *engine, const WispMatrix *A, const WispMatrix *M, WispWhich which,
                     const WispPowerOptions *options, WispPowerResult *result, WispError *error) {
    return engine->module->spectrum_of_matrix(engine->e, A, M, which, options, result, error);
}

bool wisp_power(WispEngine *engine, const WispMatrix *A, const WispPowerOptions *options,
                WispPowerResult *result, WispError *error) {
    return wisp_eigenpairs(engine, A, NULL, WISP_WHICH_LARGEST, options, result, error);
}

bool wisp_power_random(WispEngine *engine, int64_t n, const WispPowerOptions *options,
                       WispPowerResult *result, WispError *error) {
    return engine->module->spectrum_of_random(engine->e, n, options, result, error);
}

WispSolveOptions wisp_solve_defaults(const WispEngine *engine) {
    return (WispSolveOptions){WISP_METHOD_AUTO, default_tolerance(engine), MAX_ITERATIONS};
}

WispSolver *wisp_solver_create(WispEngine *engine, const WispMatrix *A,
                               const WispSolveOptions *options, WispPreconditioner preconditioner,
                               WispError *error) {
    WispSolver *solver = error_calloc(error, 1, sizeof *solver);
    if (all_ranks_ok(engine->communicator, solver, error) && solver) {
        *solver = (WispSolver){engine, engine->module->linear_system_create(engine->e, A, options,
                                                                            preconditioner, error)};
        if (solver->system)
            return solver;
    }
    free(solver);
    return NULL;
}

bool wisp_solver_solve(WispSolver *solver, const WispMatrix *B, WispSolveResult *result,
                       WispError *error) {
    return solver->engine->module->linear_system_solve(solver->system, B, result, error);
}

void wisp_solver_destroy(WispSolver *solver) {
    if (solver)
        solver->engine->module->linear_system_destroy(solver->system);
    free(solver);
}

bool wisp_solve(WispEngine *engine, const WispMatrix *A, const WispMatrix *B,
                const WispSolveOptions *options, WispSolveResult *result, WispError *error) {
    *result = (WispSolveResult){0};
    WispSolver *solver = wisp_solver_create(engine, A, options, WISP_PRECONDITIONER_AUTO, error);
    const bool ok = solver && wisp_solver_solve(solver, B, result, error);
    wisp_solver_destroy(solver);
    return ok;
}

WispAttempts wisp_engine_attempts(const WispEngine *engine) {
    const SolverLog *log = engine->module->engine_log(engine->e);
    return (WispAttempts){log->count, log->attempts};
}

void wisp_engine_monitor(WispEngine *engine, WispMonitor *monitor, void *context) {
    SolverLog *log = engine->module->engine_log(engine->e);
    log->monitor = monitor;
    log->context = context;
}
