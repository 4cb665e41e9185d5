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

#endif
