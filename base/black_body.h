/* The temperature in kelvin at which a scene's gas glows: the first, plus the second times the
 * scene's temperature above ambient. */
#ifndef WISP_BASE_BLACK_BODY_H
#define WISP_BASE_BLACK_BODY_H

#include <math.h>

#include "base/view.h"

enum { LEAST_REAL_AMBIENT = 100, ROOM_KELVIN = 293, GLOW_KELVIN = 2700, FLAME_RISE = 2600 };

static inline double view_ambient_kelvin(const WispView *view) {
    const double ambient = view->ambient[WISP_SHOW_TEMPERATURE];
    return ambient >= LEAST_REAL_AMBIENT ? ambient : ROOM_KELVIN;
}

static inline double view_kelvin_per_unit(const WispView *view) {
    if (!isnan(view->flame.kelvin))
        return view->flame.kelvin;
    if (view->flame_channel && view->ambient[WISP_SHOW_TEMPERATURE] >= LEAST_REAL_AMBIENT)
        return 1;
    return view->flame_channel && view->burn_heat > 0
               ? FLAME_RISE / view->burn_heat
               : (GLOW_KELVIN - view_ambient_kelvin(view)) / view->smoke.hot;
}

#endif
