/* The volume that burning and blowing make, which the projection pushes out.
 *
 * The velocity at the end of a step has the divergence of what that step made. It carries the
 * scalars for half of that step and half of the next, so it pushes out too much or too little if
 * the two differ in length. That debt is paid over the next frame. */
#ifndef WISP_PHYSICS_SMOKE_VOLUME_SOURCE_H
#define WISP_PHYSICS_SMOKE_VOLUME_SOURCE_H

#include "physics/scalars.h"

/* All zeros if the scene makes none. */
typedef struct {
    View rate;      /* h div u, m/s */
    View debt;      /* in cells */
    Box cells;      /* both are zero elsewhere */
    double seconds; /* of the step that set the rate */
} VolumeSource;

VolumeSource volume_source_create(const Domain *d, Pool *pool);
double volume_source_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* Begins the rate of a new step. What makes volume then adds to the view that the second returns.
 */
void volume_source_restart(const Domain *d, const Obstacles *o, VolumeSource *source, double dt);
View volume_source_write(VolumeSource *source, Box cells);

/* Adds that long a share to the cells' fluid, which dilutes the scalars. Transport then takes it
 * away. */
void volume_source_dilute(const Domain *d, const Obstacles *o, const VolumeSource *source,
                          ScalarList *scalars, double dt);

void volume_source_serialize(const Domain *d, VolumeSource *source, Serializer *s);

#endif
