/* Sets fields from values on the host or on the engine, laid out as field_export.h says. */
#ifndef WISP_PHYSICS_FIELD_IMPORT_H
#define WISP_PHYSICS_FIELD_IMPORT_H

#include "physics/scalars.h"

/* Fails unless the field can be set, and the values are finite and fit the grid's dimensions. */
bool field_import_check(const Domain *d, WispField field, const Real *values, WispError *error);

/* The same for values on the engine, which it calls `name`; `parts` is 1 or 3. It gives a bound on
 * their length. Collective. */
bool field_import_survey(const Domain *d, const char *name, View values, int parts,
                         double *greatest, WispError *error);

/* Whether any of those values differs from the field's plus `ambient`. Collective. */
bool field_import_differs(const Domain *d, View field, double ambient, View values);

/* Copies one of their parts into a field. */
void field_import_component(const Domain *d, View field, View values, int parts, int part);

/* Values for this rank's block: on the host, or if that is NULL, on the engine. */
typedef struct {
    const Real *host;
    View engine;
} FieldValues;

/* The scalar is active from then on. */
void field_import_scalar(const Domain *d, const Obstacles *o, Pool *pool, ScalarList *scalars,
                         int index, FieldValues values);

/* `now` is the velocity as it is exported. Where `wanted` differs from that, a face takes the mean
 * of the wanted values on its two sides. Faces hold more detail than the cells' means do. That
 * detail is kept as far as the wanted velocity has the same shape, so a small change damps nothing.
 */
void field_import_velocity(const Domain *d, VectorField *u, const Real *now, const Real *wanted);

#endif
