#include "physics/time_step.h"

#include "physics/boundary/boundary_values.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/smoke/emitters.h"

static double driven_speed(const World *w, double t) {
    double sides = 0;
    FOR_AXES (axis, &w->flow.grid)
        sides = hypot(sides, sides_greatest(&w->flow, axis, t));
    return fmax(sides, obstacles_speed(&w->flow, &w->obstacles, t));
}

Pace world_pace(const World *w, double speed, double t, double ahead) {
    const Flow *f = &w->flow;
    const Emission emitted = flow_emission(f, t, ahead);
    const double driven =
        fmax(emitted.speed, fmax(driven_speed(w, t + ahead / 2), driven_speed(w, t + ahead)));
    const double *buoyancy = f->scene->fluid.buoyancy;
    Pace pace = {speed < driven ? driven : speed,
                 flow_length_at(f, &f->scene->fluid.force, t + ahead / 2)};
    for (int n = 0; n < SCALAR_FIELDS; n++)
        if (buoyancy[n] != 0)
            pace.acceleration +=
                fabs(buoyancy[n]) * fmax(fmax(flow_peak(f, n), emitted.scalar[n]),
                                         sides_greatest(f, HOLDS_SCALAR + n, t + ahead));
    return pace;
}

/* Solves dt (U + a dt) = distance. Counting the acceleration keeps a fluid at rest from taking a
 * whole slow frame in one step. */
double pace_longest_step(Pace pace, double distance) {
    return 2 * distance /
           (pace.speed + sqrt(pace.speed * pace.speed + 4 * pace.acceleration * distance));
}
