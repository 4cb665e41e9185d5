#include "base/view_names.h"

const char *const layer_names[] = {"smoke", "obstacles", "particles", "slice",
                                   "floor", "box",       NULL};
const char *const slice_names[] = {"density",   "temperature", "speed",
                                   "vorticity", "pressure",    NULL};
const char *const colors_names[] = {"ember", "sea", "ice", "signed", NULL};
const char *const axis_names[] = {"x", "y", "z", NULL};
