#include "base/fields.h"

#include <stddef.h>

const char *const field_names[] = {"density",   "temperature", "velocity", "pressure",
                                   "vorticity", "solid",       NULL};
const char *const field_units[] = {"1", "K", "m/s", "m^2/s^2", "1/s", "1"};

const char *const phase_names[WISP_PHASE_COUNT] = {"emit",    "advect", "forces",   "project",
                                                   "measure", "fft",    "particles"};

int field_components(WispField field) {
    return field == WISP_VELOCITY || field == WISP_VORTICITY ? 3 : 1;
}

int64_t field_count(const WispGrid *grid, WispField field) {
    return grid->cells[0] * grid->cells[1] * grid->cells[2] * field_components(field);
}

const char *precision_name(WispPrecision precision) {
    return precision == WISP_F64 ? "f64" : "f32";
}

int precision_bytes(WispPrecision precision) {
    return precision == WISP_F64 ? 8 : 4;
}
