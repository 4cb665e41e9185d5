/* Copies fields out, at the cell centres and without ghosts: x fastest, then y, then z,
 * and a vector's three components side by side. */
#ifndef WISP_PHYSICS_FIELD_EXPORT_H
#define WISP_PHYSICS_FIELD_EXPORT_H

#include "engine/display_output.h"
#include "physics/obstacles/obstacles.h"

/* A field to export, and what it is made from. */
typedef struct {
    WispField field;
    View values; /* of a scalar or the pressure */
    Velocity u;  /* with its ghost cells, for the velocity or the vorticity */
} FieldSource;

/* The Reals of staging that field_export needs. A large field passes through it in parts. */
int64_t field_export_storage(const WispGrid *grid);

/* Where a centre is solid, the velocity is the obstacle's and the vorticity is zero. In a closed
 * cell the pressure is NaN, and the scalars are ambient. */
void field_export(const Domain *d, const Obstacles *o, FieldSource source, Array staging, Real *to);

/* The same into the engine's memory. */
void field_pack(const Domain *d, const Obstacles *o, FieldSource source, View to);

/* Takes one sample into a mean and a variance with that layout. A scalar counts from its ambient
 * value, here and in the next call, and the pressure in a closed cell as 0. */
void field_sample(const Domain *d, const Obstacles *o, FieldSource source, View mean, View variance,
                  double share);

/* Writes one float for each cell: a vector's length, or in 2D the vorticity's z. The field is not
 * WISP_SOLID. `span` gets the least and the greatest value, unless it is NULL. */
void field_display(const Domain *d, const Obstacles *o, FieldSource source, const DisplayOutput *to,
                   WispSpan *span);

#endif
