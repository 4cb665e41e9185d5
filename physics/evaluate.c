#include "physics/evaluate.h"

#include "physics/quadrature.h"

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

/* A central difference, or next to a jump the one-sided difference that avoids it. A formula need
 * not be defined before t = 0. */
double quantity_derivative(const Domain *d, Quantity q, double t) {
    const double step = 1e-4 / d->scene->time.fps, now = quantity_at_time(d, q, t);
    const double ahead = (quantity_at_time(d, q, t + step) - now) / step;
    const double behind = t < step ? ahead : (now - quantity_at_time(d, q, t - step)) / step;
    if (fabs(ahead - behind) < fabs(ahead + behind) / 2)
        return (ahead + behind) / 2;
    return fabs(ahead) < fabs(behind) ? ahead : behind;
}

typedef struct {
    const Domain *d;
    Quantity q;
} Integrand;

static double integrand_at(const void *self, double t) {
    const Integrand *f = self;
    return quantity_at_time(f->d, f->q, t);
}

double quantity_integral(const Domain *d, Quantity q, double t, double dt) {
    if (!quantity_depends_on_time(q))
        return quantity_at_time(d, q, t) * dt;
    const double inset = 1e-9 * dt; /* a formula need not be finite at either end */
    return dt * quadrature_mean(integrand_at, &(Integrand){d, q}, t + inset, t + dt - inset,
                                samples_in(d, dt));
}
