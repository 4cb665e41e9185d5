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

/* A rod is cut to the length that the box spans along it, since far ends would cost its surface
 * their digits. In 2D, one along z is a disc. */
static Shape shape_of(const Flow *f, const WispStir *stir) {
    Shape s = {SHAPE_SPHERE, .radius = stir->radius};
    double length = 0, middle = 0, reach = 0;
    FOR_AXES (axis, &f->grid) {
        s.center[axis] = stir->from[axis];
        length = hypot(length, stir->to[axis] - stir->from[axis]);
    }
    if (length == 0)
        return s;
    double along[3] = {0};
    FOR_AXES (axis, &f->grid) {
        const double half = f->grid.n[axis] * f->h / 2;
        along[axis] = (stir->to[axis] - stir->from[axis]) / length;
        middle += along[axis] * (f->scene->grid.origin[axis] + half - stir->from[axis]);
        reach += fabs(along[axis]) * (half + f->h);
    }
    const double first = fmin(fmax(middle - reach, 0), length),
                 last = fmin(fmax(middle + reach, 0), length);
    s.kind = SHAPE_CYLINDER;
    s.radius = first < last ? s.radius : 0;
    FOR_AXES (axis, &f->grid) {
        s.from[axis] = stir->from[axis] + first * along[axis];
        s.to[axis] = stir->from[axis] + last * along[axis];
    }
    return s;
}

static Emitter emitter_of(const Flow *f, const WispStir *stir, double fastest) {
    const double unset = (double)NAN;
    const bool smokes = stir->density > 0;
    Emitter emitter = {shape_of(f, stir),
                       {{.value = smokes ? stir->density : unset}, {.value = unset}},
                       .stop = unset};
    double speed = 0;
    FOR_AXES (axis, &f->grid)
        speed = hypot(speed, stir->velocity[axis]);
    FOR_AXES (axis, &f->grid)
        emitter.velocity.value[axis] =
            stir->velocity[axis] * (speed > fastest ? fastest / speed : 1);
    return emitter;
}

void stir_begin(World *w, const WispStir *stir, double fastest) {
    Flow *f = &w->flow;
    Body *body = &w->emitters[f->scene->emitters.count];
    w->stir = emitter_of(f, stir, fastest);
    *body = body_create(f, &w->pool, &w->stir.shape);
    FOR_AXES (axis, &f->grid) /* a wave's phase is counted from here */
        body->pivot[axis] = fmin(fmax(body->pivot[axis], 0), f->grid.n[axis]);
    const GridShape now = body_at(f, body, 0);
    const Box near = box_within(body_box(f, body, &now, 0), grid_cells(&f->grid));
    f->stir = w->stir.shape.radius > 0 && box_points(near) > 0 ? &w->stir : NULL;
}

void stir_end(World *w) {
    w->flow.stir = NULL;
}
