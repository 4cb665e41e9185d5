/* Distances that are right only near their surface, made fit to step by. */
#ifndef WISP_PHYSICS_MESH_REDISTANCE_H
#define WISP_PHYSICS_MESH_REDISTANCE_H

#include "physics/mesh/distance.h"

/* Lowers each distance to that of a piece of surface that its neighbours know of. Signs stay, and
 * so do distances that were true or too small. */
void distances_tighten(DistanceSample *samples, const int n[3]);

#endif
