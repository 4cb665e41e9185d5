#include "physics/smoke/stir.h"

static bool check_numbers(const char *name, const double *values, int count, WispError *error) {
    for (int n = 0; n < count; n++)
        if (!(fabs(values[n]) <= HUGE_NUMBER))
            return error_set(error, WISP_BAD_INPUT,
                             "a stir's '%s' must be finite and within ±%g, not %g", name,
                             HUGE_NUMBER, values[n]);
    return true;
}

bool stir_check(const WispStir *stir, WispError *error) {
    return check_numbers("from", stir->from, 3, error) && check_numbers("to", stir->to, 3, error) &&
           check_numbers("radius", &stir->radius, 1, error) &&
           check_numbers("velocity", stir->velocity, 3, error) &&
           check_numbers("density", &stir->density, 1, error) &&
           (stir->radius > 0 ||
            error_set(error, WISP_BAD_INPUT, "a stir's 'radius' must be above 0, not %g",
                      stir->radius));
}

/* The rod is cut to the length that the box spans along it, since distant ends would cost
 * precision. In 2D, a rod along z is a disc. */
static Shape shape_of(const Domain *d, const WispStir *stir) {
    Shape s = {SHAPE_SPHERE, .radius = stir->radius};
    double length = 0, middle = 0, reach = 0;
    FOR_AXES (axis, &d->grid) {
        s.center[axis] = stir->from[axis];
        length = hypot(length, stir->to[axis] - stir->from[axis]);
    }
    if (length == 0)
        return s;
    double along[3] = {0};
    FOR_AXES (axis, &d->grid) {
        const double half = d->grid.n[axis] * d->h / 2;
        along[axis] = (stir->to[axis] - stir->from[axis]) / length;
        middle += along[axis] * (d->scene->grid.origin[axis] + half - stir->from[axis]);
        reach += fabs(along[axis]) * (half + d->h);
    }
    const double first = fmin(fmax(middle - reach, 0), length),
                 last = fmin(fmax(middle + reach, 0), length);
    s.kind = SHAPE_CYLINDER;
    s.radius = first < last ? s.radius : 0;
    FOR_AXES (axis, &d->grid) {
        s.from[axis] = stir->from[axis] + first * along[axis];
        s.to[axis] = stir->from[axis] + last * along[axis];
    }
    return s;
}

static Emitter emitter_of(const Domain *d, const WispStir *stir, double fastest) {
    const double unset = (double)NAN;
    const bool smokes = stir->density > 0;
    Emitter emitter = {shape_of(d, stir), .stop = unset};
    FOR_SCENE_SCALARS (n, d->scene)
        emitter.scalar[n].value = n == WISP_DENSITY && smokes ? stir->density : unset;
    for (int n = 0; n < 3; n++)
        emitter.color.value[n] = unset;
    double speed = 0;
    FOR_AXES (axis, &d->grid)
        speed = hypot(speed, stir->velocity[axis]);
    FOR_AXES (axis, &d->grid)
        emitter.velocity.value[axis] =
            stir->velocity[axis] * (speed > fastest ? fastest / speed : 1);
    return emitter;
}

void stir_begin(const Domain *d, Emitters *emitters, const WispStir *stir, double fastest) {
    Body *body = &emitters->bodies[d->scene->emitters.count];
    emitters->stir = emitter_of(d, stir, fastest);
    *body = body_create(d, NULL, &emitters->stir.shape); /* it bakes nothing, so needs no pool */
    FOR_AXES (axis, &d->grid) /* Schrödinger's smoke counts its phase from the pivot */
        body->pivot[axis] = fmin(fmax(body->pivot[axis], 0), d->grid.n[axis]);
    const GridShape now = body_at(d, body, 0);
    const Box near = box_intersection(body_box(d, body, &now, 0), grid_cells(&d->grid));
    emitters->is_stirring = emitters->stir.shape.radius > 0 && box_points(near) > 0;
}

void stir_end(Emitters *emitters) {
    emitters->is_stirring = false;
}
