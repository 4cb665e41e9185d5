/* The solvers, through the table of their engine's module. */
#include "api/objects.h"
#include "base/error.h"

WispPowerOptions wisp_power_defaults(const WispEngine *engine) {
    return (WispPowerOptions){.tolerance = engine->info.precision == WISP_F64 ? 1e-10 : 1e-5,
                              .max_iterations = 10000};
}

bool wisp_power_random(WispEngine *engine, int64_t n, const WispPowerOptions *options,
                       WispPowerResult *result, WispError *error) {
    return engine->module->power_of_random(engine->e, n, options, result, error);
}
