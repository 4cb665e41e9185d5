/* Which parts of a mesh are solid. */
#ifndef WISP_PHYSICS_MESH_SOLID_PARTS_H
#define WISP_PHYSICS_MESH_SOLID_PARTS_H

#include "physics/mesh/parts.h"

/* A weight for each part: 1 for a solid, −1 for a cavity and 0 for a sheet, whose caps it removes.
 * A point is inside where its winding number is positive. The caller frees them. */
int *parts_classify(Parts *parts, WispError *error);

#endif
