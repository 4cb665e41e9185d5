#include "engine/kernel.h"
#include "physics/smoke/shares.h"

typedef struct {
    Grid grid;
    Shares shares;
    View aperture, weight;
    View u;
    int axis;
    Real held, low, high; /* the fan's velocity, and the range of that beside it */
    int feels_pressure;
    View p;
    Real courant; /* dt / h */
} FanArgs;

/* Lower would hold the velocity closer still, and slow the pressure's solve. */
#define FAN_MOBILITY ((Real)1 / 4096)

/* All such faces have one velocity, so the cells among them need no pressure unless they are
 * blocked. */
INLINE int face_is_in_fan(const FanArgs *a, Point at) {
    return share_at(&a->shares, at) >= (Real)0.5;
}

KERNEL(fan_lower_mobility, FanArgs) {
    const int c = grid_index(&a->grid, at);
    const Real lowered = FAN_MOBILITY * AT(a->aperture, c), weight = AT(a->weight, c);
    AT(a->weight, c) = face_is_in_fan(a, at) ? lowered : weight;
}

/* As for a held scalar, only a face that is outside the limits of its share changes. */
KERNEL_BY(fan_hold, FanArgs, TAG(feels_pressure, 2)) {
    const int c = grid_index(&a->grid, at);
    const Real share = share_at(&a->shares, at), rest = face_is_in_fan(a, at) ? 0 : 1 - share,
               before = AT(a->u, c);
    Real u = real_min(a->held + rest * (a->high - a->held),
                      real_max(a->held + rest * (a->low - a->held), before));
    if (a->feels_pressure)
        u -= (face_is_in_fan(a, at) ? FAN_MOBILITY : 0) * a->courant *
             (AT(a->p, c) - AT(a->p, c - grid_step(&a->grid, a->axis)));
    AT(a->u, c) = share > 0 ? u : before;
}
