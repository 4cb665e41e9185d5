/* Sets fields from values on the host, laid out as field_export.h says. */
#ifndef WISP_PHYSICS_FIELD_IMPORT_H
#define WISP_PHYSICS_FIELD_IMPORT_H

#include "physics/scalars.h"

/* Fails unless the field can be set, and the values are finite and fit the grid's dimensions. */
bool field_import_check(const Domain *d, WispField field, const Real *values, WispError *error);

/* The scalar is active from then on. */
void field_import_scalar(const Domain *d, const Obstacles *o, Pool *pool, ScalarList *scalars,
                         int index, const Real *values);

/* `now` is the velocity as it is exported. Where `wanted` differs from that, a face takes the mean
 * of the wanted values on its two sides. Faces hold more detail than the cells' means do. That
 * detail is kept as far as the wanted velocity has the same shape, so a small change damps nothing.
 */
void field_import_velocity(const Domain *d, VectorField *u, const Real *now, const Real *wanted);

#endif
