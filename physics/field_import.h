/* Fields from the host, laid out as in a frame file. The reverse of readout.h. */
#ifndef WISP_PHYSICS_FIELD_IMPORT_H
#define WISP_PHYSICS_FIELD_IMPORT_H

#include "physics/world.h"

/* Fails unless the field is part of the flow's state, and the values are finite and fit the grid.
 */
bool intake_check(const Flow *f, WispField field, const Real *values, WispError *error);

/* Leaves the ghosts stale. From then on the flow carries this scalar. */
void intake_scalar(Flow *f, WispField scalar, const Real *values);

/* Each face of a cell whose value differs from a readout's becomes the mean of its two cells. The
 * others keep what they have, which is more than the cells' means tell. Gives whether any changed,
 * and leaves the ghosts stale. */
bool intake_velocity(const World *w, const Real *values);

#endif
