/* Takes the values of a scene's measures from the flow. */
#ifndef WISP_PHYSICS_FLOW_MEASURES_H
#define WISP_PHYSICS_FLOW_MEASURES_H

#include "physics/flow.h"

/* Fills a row for the measures of the scene with which the flow began. The forces and the probes
 * must have been read for this time t. */
void flow_measure(Flow *f, const Scene *first, double t, double *row);

/* With the position of its pivot, in metres. */
Pose flow_obstacle_pose(const Flow *f, int obstacle, double t, double position[3]);

#endif
