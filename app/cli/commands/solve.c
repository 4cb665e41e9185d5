/* wisp solve: solves a linear system or a least-squares problem. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/matrices.h"
#include "app/cli/commands/solver_progress.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "app/cli/launcher.h"
#include "base/methods.h"

static WispSolveOptions read_options(const Options *options, const WispEngine *engine) {
    WispSolveOptions solve = wisp_solve_defaults(engine);
    solve.method = matrices_choice(options->method, method_names, WISP_METHOD_COUNT);
    solve.tolerance = options->tolerance ? options->tolerance : solve.tolerance;
    solve.max_iterations = options->max_iterations ? options->max_iterations : solve.max_iterations;
    return solve;
}

/* Empty for a factorisation. */
static const char *last_preconditioner(const WispEngine *engine) {
    const WispAttempts attempts = wisp_engine_attempts(engine);
    return attempts.count > 0 ? attempts.list[attempts.count - 1].preconditioner : "";
}

static void print_json(const WispEngine *engine, const WispSolveResult *result) {
    static const char *const verdicts[] = {"solved", "singular", "not positive definite",
                                           "not converged"};
    json_open_result(wisp_engine_info(engine));
    json_text("method", method_names[result->method]);
    if (*last_preconditioner(engine))
        json_text("preconditioner", last_preconditioner(engine));
    json_number("residual", result->residual);
    json_number("backward_error", result->backward_error);
    json_number("forward_error", result->forward_error);
    if (!isnan(result->normal_residual))
        json_number("normal_residual", result->normal_residual);
    if (!isnan(result->condition))
        json_number("condition", result->condition);
    json_number("iterations", result->iterations);
    json_bool("converged", result->verdict == WISP_SOLVED);
    json_text("verdict", verdicts[result->verdict]);
    if (*result->warning)
        json_text("warning", result->warning);
    matrices_json_attempts(engine);
    json_number("seconds", result->seconds);
}

/* The summary is a # comment, so that the whole output can be read back as a table. */
static void print_summary(const WispEngine *engine, const WispSolveResult *result) {
    const char *preconditioner = last_preconditioner(engine);
    printf("# %s: residual %.2g", method_names[result->method], result->residual);
    if (!isnan(result->normal_residual))
        printf(" (least squares; normal residual %.2g)", result->normal_residual);
    if (isnan(result->condition))
        printf(" after %d iteration%s (preconditioner: %s)", result->iterations,
               result->iterations == 1 ? "" : "s", preconditioner);
    else
        printf(", condition number about %.2g", result->condition);
    printf(", in %.3g s; backward error %.2g", result->seconds, result->backward_error);
    if (!isnan(result->forward_error))
        printf(", forward error below about %.1g", result->forward_error);
    putchar('\n');
}

/* A launcher gives its ranks a terminal, even if its own output goes to a file. */
static void print_solution(const WispMatrix *X) {
    enum { ROWS_ON_A_TERMINAL = 20 };
    const bool cut =
        isatty(STDOUT_FILENO) && !launcher_is_present() && X->rows > ROWS_ON_A_TERMINAL;
    for (int64_t i = 0; i < (cut ? ROWS_ON_A_TERMINAL : X->rows); i++)
        for (int64_t j = 0; j < X->cols; j++)
            printf("%s%c",
                   text_of_complex(host_matrix_value(X, i + j * X->rows), 17, X->is_complex).text,
                   j + 1 < X->cols ? ' ' : '\n');
    if (cut)
        printf("# and %lld more rows; -o FILE writes them all\n",
               (long long)X->rows - ROWS_ON_A_TERMINAL);
}

static void report(const Options *options, const WispEngine *engine, const WispSolveResult *result,
                   WispError *error) {
    console_engine(options, wisp_engine_info(engine));
    if (options->argument_count == 1)
        console_note(options, "no right-hand side was given, so b = A·1");
    console_notes(options, &result->notes);
    if (*result->warning)
        fprintf(stderr, "wisp: warning: %s\n", result->warning);
    if (options->json)
        print_json(engine, result);
    if (result->verdict != WISP_SOLVED) {
        error_set(error, WISP_NOT_CONVERGED, "%s", result->cause);
        return;
    }
    if (!options->json)
        print_summary(engine, result);
    if (!options->json && !options->output)
        print_solution(&result->x);
    matrices_write(options, &result->x, error);
}

/* A list of numbers on one line is a vector too. */
static bool read_right_hand_side(const Options *options, const WispMatrix *A, WispMatrix *B,
                                 WispError *error) {
    if (!matrices_read(options, options->arguments[1], B, error))
        return false;
    if (!B->starts && B->rows == 1 && B->cols == A->rows && A->rows > 1) {
        console_note(options, "%s: its one row is taken as the column b", options->arguments[1]);
        B->rows = B->cols;
        B->cols = 1;
    }
    return true;
}

static bool solve(const Options *options, WispEngine *engine, const WispMatrix *A,
                  const WispMatrix *B, WispSolveResult *result, WispError *error) {
    const WispSolveOptions limits = read_options(options, engine);
    const int preconditioner =
        matrices_choice(options->preconditioner, preconditioner_names, WISP_PRECONDITIONER_COUNT);
    SolverProgress progress;
    solver_progress_start(&progress, options, engine);
    WispSolver *solver = wisp_solver_create(engine, A, &limits, preconditioner, error);
    const bool ok = solver && wisp_solver_solve(solver, B, result, error);
    wisp_solver_destroy(solver);
    solver_progress_stop(&progress);
    return ok;
}

void command_solve(const Options *options, WispError *error) {
    WispEngine *engine =
        matrices_can_write(options, error) ? options_open_engine(options, WISP_F64, error) : NULL;
    const bool given = options->argument_count == 2;
    WispMatrix A = {0}, B = {0};
    WispSolveResult result = {0};
    if (engine && matrices_read(options, options->arguments[0], &A, error) &&
        (!given || read_right_hand_side(options, &A, &B, error))) {
        if (solve(options, engine, &A, given ? &B : NULL, &result, error))
            report(options, engine, &result, error);
        else
            matrices_prefix_error(options, error);
    }
    wisp_matrix_free(&result.x);
    wisp_matrix_free(&B);
    wisp_matrix_free(&A);
    wisp_engine_close(engine);
}
