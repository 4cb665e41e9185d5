#include "physics/flow.h"

/* Whether the scene ever makes this scalar anything but zero. */
static bool scene_carries(const Scene *scene, int scalar) {
    bool carries =
        quantity_matters(scene->initial.scalar[scalar]) || scene->initial.stored_scalar[scalar];
    carries |= scalar == WISP_DENSITY && scene->model == MODEL_SCHROEDINGER;
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(scene, n);
        carries |= quantity_matters(emitter->scalar[scalar]) ||
                   (scalar == WISP_DENSITY && quantity_matters(emitter->rate));
    }
    for (int side = 0; side < 2 * scene->grid.dimensions; side++)
        carries |= quantity_matters(scene->domain.sides[side / 2][side % 2].scalar[scalar]);
    return carries;
}

Velocity flow_new_velocity(const Flow *f, Pool *pool) {
    Velocity u = {0};
    FOR_AXES (axis, &f->grid)
        u.along[axis] = field_zeros(f->e, pool, &f->grid);
    return u;
}

Flow flow_create(Engine *e, Pool *pool, const Scene *scene, WispError *fault) {
    Flow f = {.e = e,
              .scene = scene,
              .fault = fault,
              .grid = field_grid(scene->grid.cells, scene->grid.dimensions),
              .h = scene->grid.spacing,
              .result = pool_scalar(e, pool)};
    f.u = flow_new_velocity(&f, pool);
    for (int n = 0; n < SCALAR_FIELDS; n++) {
        f.scalar[n] = field_zeros(e, pool, &f.grid);
        f.carries[n] = scene_carries(scene, n);
    }
    for (int n = 0; n < FLOW_SPARES; n++)
        f.spare[n] = field_zeros(e, pool, &f.grid);
    return f;
}

double flow_value(const Flow *f, Quantity q, const double x[3], double t) {
    if (!q.formula)
        return isnan(q.value) ? 0 : q.value;
    const double value = q.formula->evaluate(q.formula, x, t);
    if (isfinite(value))
        return value;
    if (q.formula->uses_space)
        error_set(f->fault, WISP_BAD_INPUT, "%s: '%.200s' is not finite at (%g, %g, %g), t = %g",
                  q.formula->place, q.formula->text, x[0], x[1], x[2], t);
    error_set(f->fault, WISP_BAD_INPUT, "%s: '%.200s' is not finite at t = %g", q.formula->place,
              q.formula->text, t);
    return 0;
}

double flow_value_at(const Flow *f, Quantity q, double t) {
    return flow_value(f, q, f->scene->grid.origin, t);
}

Vec3 flow_vector_at(const Flow *f, const VectorQuantity *v, double t) {
    Vec3 value = vec3_of(0, 0, 0);
    FOR_AXES (axis, &f->grid)
        value = vec3_with(value, axis, (Real)flow_value_at(f, quantity_along(v, axis), t));
    return value;
}

double flow_length_at(const Flow *f, const VectorQuantity *v, double t) {
    double length = 0;
    FOR_AXES (axis, &f->grid)
        length = hypot(length, flow_value_at(f, quantity_along(v, axis), t));
    return length;
}

void flow_position(const Flow *f, int location, Point at, double x[3]) {
    x[2] = 0;
    FOR_AXES (axis, &f->grid) {
        const double cells = point_along(at, axis) + (axis == location ? 0 : 0.5);
        x[axis] = f->scene->grid.origin[axis] + f->h * fmin(fmax(cells, 0), f->grid.n[axis]);
    }
}

void flow_wrap(const Flow *f, View field) {
    FOR_AXES (axis, &f->grid)
        if (flow_is_periodic(f, axis))
            field_wrap(f->e, &f->grid, field, axis);
}
