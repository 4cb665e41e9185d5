/* Evaluating a scene's quantities on the host. One that is not set gives 0. So does one that is not
 * finite, which is also a fault of the domain. */
#ifndef WISP_PHYSICS_EVALUATE_H
#define WISP_PHYSICS_EVALUATE_H

#include "physics/domain.h"

/* At x metres and t seconds. */
double quantity_at(const Domain *d, Quantity q, const double x[3], double t);

/* For quantities that depend on t alone. */
double quantity_at_time(const Domain *d, Quantity q, double t);
Vec3 vector_at_time(const Domain *d, const VectorQuantity *v, double t);
double vector_length_at_time(const Domain *d, const VectorQuantity *v, double t);

/* The rate of change, per second. A jump does not count. */
double quantity_derivative(const Domain *d, Quantity q, double t);

/* The integral from t to t + dt. */
double quantity_integral(const Domain *d, Quantity q, double t, double dt);

/* The part of a step that lies between a start and a stop, which may be NaN. */
typedef struct {
    double start, seconds;
} OnTime;

/* An overlap that is only rounding counts as none. */
static inline OnTime on_time(double start, double stop, double t, double dt) {
    const double first = fmax(t, start), seconds = fmin(t + dt, stop) - first;
    return (OnTime){first, seconds > 1e-9 * dt ? seconds : 0};
}

/* Into how many pieces a time must be cut, so that samples at their ends miss no pulse that lasts a
 * twentieth of a frame. */
static inline int samples_in(const Domain *d, double seconds) {
    return (int)fmax(ceil(160 * seconds * d->scene->time.fps), 1);
}

#endif
