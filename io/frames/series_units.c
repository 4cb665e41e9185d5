#include "io/frames/series_units.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fields.h"
#include "base/text.h"

static const struct {
    const char *pattern, *units, *per_unit_depth;
} known[] = {{"time", "s", NULL},
             {"smoke", "m^3", "m^2"},
             {"kinetic_energy", "m^2/s^2", NULL},
             {"enstrophy", "1/s^2", NULL},
             {"max_speed", "m/s", NULL},
             {"steps", "1", NULL},
             {"divergence", "1", NULL},
             {"divergence_rate", "1/s", NULL},
             {"pressure_iterations", "1", NULL},
             {"heat_flux/*", "K m/s", NULL},
             {"forces/*", "m^4/s^2", "m^3/s^2"}};

const char *series_usual_units(const char *name, int dimensions) {
    for (int n = 0; n < COUNT_OF(known); n++)
        if (fnmatch(known[n].pattern, name, 0) == 0)
            return dimensions == 2 && known[n].per_unit_depth ? known[n].per_unit_depth
                                                              : known[n].units;
    for (int field = 0; fnmatch("probes/*/*", name, 0) == 0 && field < WISP_FIELD_COUNT; field++)
        if (strcmp(strrchr(name, '/') + 1, field_names[field]) == 0)
            return field_units[field];
    return "";
}
