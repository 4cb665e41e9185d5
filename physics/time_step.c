#include "physics/time_step.h"

#include "physics/evaluate.h"
#include "physics/forces/force_fields.h"
#include "physics/smoke/combustion.h"

/* Of the sides and the obstacles, at time t. */
static double boundary_speed(const Flow *f, double t) {
    const Domain *d = &f->domain;
    double sides = 0;
    FOR_AXES (axis, &d->grid)
        sides = hypot(sides, boundary_greatest(d, &f->velocity_boundaries[axis], t));
    return fmax(sides, obstacles_speed(d, &f->obstacles, t));
}

MotionBounds motion_bounds(Flow *f, double speed, double t, double span) {
    const Domain *d = &f->domain;
    const double driven = fmax(fmax(emitters_greatest_speed(d, &f->emitters, t, span),
                                    force_fields_greatest_speed(d, t, span)),
                               fmax(boundary_speed(f, t + span / 2), boundary_speed(f, t + span)));
    MotionBounds bounds = {speed < driven ? driven : speed,
                           vector_length_at_time(d, &d->scene->fluid.force, t + span / 2)};
    bounds.acceleration += f->added_force.is_due ? f->added_force.greatest : 0;
    bounds.acceleration += force_fields_greatest_acceleration(d, t, span);
    if (scene_burns(d->scene))
        bounds.acceleration += combustion_greatest_buoyancy(d, &f->obstacles, &f->scalars, span);
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        if (q->buoyancy != 0) {
            const double supplied = fmax(emitters_greatest_value(d, &f->emitters, q, t, span),
                                         boundary_greatest(d, &q->boundary, t + span));
            bounds.acceleration +=
                fabs(q->buoyancy) *
                fmax(range_magnitude(scalar_survey(d, &f->obstacles, q)), supplied);
        }
    return bounds;
}

/* Solves dt (U + a dt) = distance. Without the acceleration a, a fluid at rest would take a whole
 * long frame in one step. */
double max_time_step(MotionBounds b, double distance) {
    return 2 * distance / (b.speed + sqrt(b.speed * b.speed + 4 * b.acceleration * distance));
}

double buoyancy_time_step(Flow *f) {
    double square = 0;
    FOR_ACTIVE_SCALARS (q, &f->scalars)
        square += scalar_survey(&f->domain, &f->obstacles, q).stratification;
    return 1.5 / sqrt(square);
}

double obstacle_time_step(const Flow *f, double t, double span) {
    double speed = 0;
    for (int halves = 0; halves < 3; halves++)
        speed = fmax(speed, obstacles_speed(&f->domain, &f->obstacles, t + halves * span / 2));
    return f->domain.h / speed;
}
