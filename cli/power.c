#include <stdio.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/json.h"

static void print_json(const WispEngine *engine, const WispPowerResult *result) {
    json_open_result(wisp_engine_info(engine));
    json_open("eigenvalues", '[');
    json_open(NULL, '[');
    json_number(NULL, result->eigenvalue);
    json_number(NULL, 0);
    json_close(']');
    json_close(']');
    json_number("residual", result->residual);
    json_number("iterations", result->iterations);
    json_bool("converged", result->converged);
    json_number("seconds", result->seconds);
}

void command_power(const Options *options, WispError *error) {
    if (!options->random) {
        error_set(error, WISP_BAD_INPUT, "usage: wisp power --random N [FLAGS]");
        return;
    }
    WispEngine *engine = options_open_engine(options, WISP_F32, error);
    if (!engine)
        return;
    WispPowerOptions power = wisp_power_defaults(engine);
    power.iterations = options->iterations;
    power.seed = (uint64_t)options->seed;
    WispPowerResult result;
    if (wisp_power_random(engine, options->random, &power, &result, error)) {
        console_engine(options, wisp_engine_info(engine));
        if (options->json)
            print_json(engine, &result);
        else
            printf("%s %.7g, with a residual of %.2g after %d iterations in %.3g s\n",
                   result.converged ? "eigenvalue" : "not converged: the estimate is",
                   result.eigenvalue, result.residual, result.iterations, result.seconds);
        if (!result.converged && !power.iterations)
            error_set(error, WISP_NOT_CONVERGED, "power iteration did not converge");
    }
    wisp_engine_close(engine);
}
