/* Classifies the parts of a mesh as solids, cavities or sheets, by the rules of docs/meshes.md. */
#ifndef WISP_PHYSICS_MESH_SOLID_PARTS_H
#define WISP_PHYSICS_MESH_SOLID_PARTS_H

#include "physics/mesh/parts.h"

/* Returns a weight for each part: 1 for a solid, −1 for a cavity and 0 for a sheet. It also removes
 * the caps of sheets. A point is inside where its weighted winding number is positive. The caller
 * frees the weights. */
int *parts_classify(Parts *parts, WispError *error);

#endif
