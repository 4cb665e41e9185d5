/* wisp power: finds the eigenvalues at an end of the spectrum, or those nearest a shift. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/matrices.h"
#include "app/cli/commands/solver_progress.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "base/methods.h"

/* Parses "2", "2i" or "1-2i", also with j for i. The program always runs in the C locale. */
static bool read_shift(const char *text, double shift[2], WispError *error) {
    char *end;
    shift[0] = strtod(text, &end);
    bool ok = end > text;
    if (ok && (*end == '+' || *end == '-')) {
        text = end;
        shift[1] = strtod(text, &end);
        ok = end > text && (*end == 'i' || *end == 'j');
        end += ok;
    } else if (ok && (*end == 'i' || *end == 'j')) {
        shift[1] = shift[0];
        shift[0] = 0;
        end++;
    }
    return (ok && !*end && isfinite(shift[0]) && isfinite(shift[1])) ||
           error_set(error, WISP_BAD_INPUT, "--shift takes a number such as 0.5, 2i or 1-2i");
}

static WispWhich which_of(const Options *options) {
    return matrices_choice(options->which, which_names, WISP_WHICH_COUNT);
}

static bool check_usage(const Options *options, WispError *error) {
    if (!options->random == !options->argument_count)
        return error_set(error, WISP_BAD_INPUT, "usage: wisp power MATRIX|--random N [FLAGS]");
    if (options->iterations && options->max_iterations)
        return error_set(error, WISP_BAD_INPUT,
                         "--iterations runs an exact number of iterations, so it does not go with "
                         "--max-iterations");
    if (options->which && options->shift)
        return error_set(
            error, WISP_BAD_INPUT,
            "--shift selects the eigenvalues nearest it, so it does not go with --which");
    if (options->random && (options->mass || which_of(options) != WISP_WHICH_LARGEST))
        return error_set(error, WISP_BAD_INPUT,
                         "--random finds the largest eigenvalues, or those nearest a --shift; %s "
                         "needs a matrix file",
                         options->mass ? "--mass" : "--which");
    return matrices_can_write(options, error);
}

static bool read_options(const Options *options, WispPowerOptions *power, WispError *error) {
    power->iterations = options->iterations;
    power->seed = (uint64_t)options->seed;
    power->count = options->count ? options->count : power->count;
    power->tolerance = options->tolerance ? options->tolerance : power->tolerance;
    power->max_iterations =
        options->max_iterations ? options->max_iterations : power->max_iterations;
    power->shifted = options->shift;
    return !options->shift || read_shift(options->shift, power->shift, error);
}

static void json_values(const char *key, const WispMatrix *values, int64_t count) {
    json_open(key, '[');
    for (int64_t k = 0; k < count; k++) {
        json_open(NULL, '[');
        json_number(NULL, creal(host_matrix_value(values, k)) + 0.0);
        json_number(NULL, cimag(host_matrix_value(values, k)) + 0.0);
        json_close(']');
    }
    json_close(']');
}

/* Values that have not converged go under another key, so that no script takes them for the
 * answer. */
static void print_json(const WispEngine *engine, const WispPowerResult *result, bool failed) {
    json_open_result(wisp_engine_info(engine));
    json_values("eigenvalues", &result->values, failed ? 0 : result->values.rows);
    if (failed)
        json_values("estimates", &result->values, result->values.rows);
    json_open("error_bound", '[');
    for (int64_t k = 0; k < result->values.rows; k++)
        json_number(NULL, result->error_bounds[k]);
    json_close(']');
    json_number("residual", result->residual);
    json_number("iterations", result->iterations);
    json_bool("converged", result->converged);
    matrices_json_attempts(engine);
    json_number("seconds", result->seconds);
}

/* Prints x rounded to a multiple of 10^place. An imaginary part always gets its sign, and an i. */
static void print_rounded(double x, int place, bool is_imaginary) {
    const int digits = x == 0 ? 0 : (int)floor(log10(fabs(x))) - place + 1;
    if (digits < 1)
        x = round(x / pow(10, place)) * pow(10, place);
    printf(is_imaginary ? "%+.*gi" : "%.*g", digits < 1 ? 1 : digits, x + 0.0);
}

/* Prints only the digits that the error bound guarantees, to within one unit of the last. If it
 * guarantees none, prints one digit and returns false. */
static bool print_certain_digits(Number lambda, double bound, int max_digits) {
    if (lambda == 0 || !isfinite(cabs(lambda))) {
        printf("%g", cabs(lambda));
        return true;
    }
    const int first = (int)floor(log10(fmax(fabs(creal(lambda)), fabs(cimag(lambda)))));
    const double sure = fmax(ceil(log10(2 * bound)), first - max_digits + 1);
    const int place = sure > first || isnan(bound) ? first : (int)sure;
    print_rounded(creal(lambda), place, false);
    if (cimag(lambda) != 0)
        print_rounded(cimag(lambda), place, true);
    return place == sure;
}

static void print_text(const WispEngineInfo *engine, const WispPowerResult *result) {
    double worst = 0;
    for (int64_t k = 0; k < result->values.rows; k++) {
        printf("%s ", result->converged ? "eigenvalue" : "estimate, not converged:");
        const bool sure =
            print_certain_digits(host_matrix_value(&result->values, k), result->error_bounds[k],
                                 engine->precision == WISP_F32 ? 7 : 13);
        puts(sure ? "" : " (no digit is sure)");
        worst = fmax(worst, result->error_bounds[k]);
    }
    printf("residual %.2g after %d iteration%s, in %.3g s; error bound %.2g\n", result->residual,
           result->iterations, result->iterations == 1 ? "" : "s", result->seconds, worst);
}

static void report(const Options *options, const WispEngine *engine, const WispPowerResult *result,
                   WispError *error) {
    const bool failed = !result->converged && (!options->iterations || options->tolerance);
    console_engine(options, wisp_engine_info(engine));
    if (options->json)
        print_json(engine, result, failed);
    else if (!failed)
        print_text(wisp_engine_info(engine), result);
    if (failed)
        error_set(error, WISP_NOT_CONVERGED,
                  "not converged: the residual is %.2g after %d iterations; %s", result->residual,
                  result->iterations, result->cause);
    else if (result->values.rows > 0)
        matrices_write(options, &result->vectors, error);
}

static bool search(const Options *options, WispEngine *engine, const WispMatrix *A,
                   const WispMatrix *M, const WispPowerOptions *power, WispPowerResult *result,
                   WispError *error) {
    SolverProgress progress;
    solver_progress_start(&progress, options, engine);
    const bool ok = options->random
                        ? wisp_power_random(engine, options->random, power, result, error)
                        : wisp_eigenpairs(engine, A, M, which_of(options), power, result, error);
    solver_progress_stop(&progress);
    if (!ok)
        matrices_prefix_error(options, error);
    return ok;
}

static void run(const Options *options, WispEngine *engine, const WispPowerOptions *power,
                WispError *error) {
    WispMatrix A = {0}, M = {0};
    WispPowerResult result = {0};
    if ((options->random || matrices_read(options, options->arguments[0], &A, error)) &&
        (!options->mass || matrices_read(options, options->mass, &M, error)) &&
        search(options, engine, &A, options->mass ? &M : NULL, power, &result, error))
        report(options, engine, &result, error);
    wisp_matrix_free(&M);
    wisp_matrix_free(&result.values);
    wisp_matrix_free(&result.vectors);
    wisp_matrix_free(&A);
}

void command_power(const Options *options, WispError *error) {
    if (!check_usage(options, error))
        return;
    WispEngine *engine = options_open_engine(options, options->random ? WISP_F32 : WISP_F64, error);
    if (!engine)
        return;
    WispPowerOptions power = wisp_power_defaults(engine);
    if (read_options(options, &power, error))
        run(options, engine, &power, error);
    wisp_engine_close(engine);
}
