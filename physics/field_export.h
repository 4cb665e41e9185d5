/* Copies fields to the host, at the cell centres and without ghosts: x fastest, then y, then z,
 * and a vector's three components side by side. */
#ifndef WISP_PHYSICS_FIELD_EXPORT_H
#define WISP_PHYSICS_FIELD_EXPORT_H

#include "engine/display_output.h"
#include "physics/flow.h"

/* The Reals of staging to give the calls below. Large fields pass through it in parts. */
int64_t readout_storage(const WispGrid *grid);

/* `scalar` is the field itself, unless that is derived. A solid cell holds its obstacle's velocity,
 * and zero of all else. */
void readout_field(const Flow *f, Array staging, WispField field, View scalar, Real *to);

/* The same as one float for each cell: of a vector its length, but of a 2D vorticity its z. The
 * field is not WISP_SOLID, and `span` may be NULL. */
void readout_floats(const Flow *f, WispField field, View scalar, const Outlet *to, WispSpan *span);

#endif
