/* Reinitialises a signed distance field that is accurate only near its surface, so that it is safe
 * for sphere tracing. */
#ifndef WISP_PHYSICS_MESH_REDISTANCE_H
#define WISP_PHYSICS_MESH_REDISTANCE_H

#include "physics/mesh/distance.h"

/* Lowers each distance to that of the closest surface point known to a neighbour, in a forward and
 * a backward sweep (a vector distance transform). Signs are kept, and so are distances that were
 * exact or too small. */
void distances_reinitialize(DistanceSample *samples, const int n[3]);

#endif
