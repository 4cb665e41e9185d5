#include "physics/evaluate.h"

double quantity_at(const Domain *d, Quantity q, const double x[3], double t) {
    if (!q.formula)
        return isnan(q.value) ? 0 : q.value;
    const double value = q.formula->evaluate(q.formula, x, t);
    if (isfinite(value))
        return value;
    if (q.formula->uses_space)
        error_set(d->fault, WISP_BAD_INPUT, "%s: '%.200s' is not finite at (%g, %g, %g), t = %g",
                  q.formula->place, q.formula->text, x[0], x[1], x[2], t);
    error_set(d->fault, WISP_BAD_INPUT, "%s: '%.200s' is not finite at t = %g", q.formula->place,
              q.formula->text, t);
    return 0;
}

double quantity_at_time(const Domain *d, Quantity q, double t) {
    return quantity_at(d, q, d->scene->grid.origin, t);
}

Vec3 vector_at_time(const Domain *d, const VectorQuantity *v, double t) {
    Vec3 value = vec3_of(0, 0, 0);
    FOR_AXES (axis, &d->grid)
        value = vec3_with(value, axis, (Real)quantity_at_time(d, quantity_along(v, axis), t));
    return value;
}

double vector_length_at_time(const Domain *d, const VectorQuantity *v, double t) {
    double length = 0;
    FOR_AXES (axis, &d->grid)
        length = hypot(length, quantity_at_time(d, quantity_along(v, axis), t));
    return length;
}
