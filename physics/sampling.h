/* A formula or a mesh as distances and normals on a lattice, whose nodes at rest are cell centres.
 */
#ifndef WISP_PHYSICS_SAMPLING_H
#define WISP_PHYSICS_SAMPLING_H

#include "physics/body.h"

/* Sets the body's samples, pivot and bounds. */
void sampling_fill(const Flow *f, Pool *pool, Body *body);

#endif
