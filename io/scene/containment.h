/* Whether one of a scene's shapes lies inside others, judged on the host by sampling it. */
#ifndef WISP_IO_SCENE_CONTAINMENT_H
#define WISP_IO_SCENE_CONTAINMENT_H

#include "physics/scene.h"

/* The fixed obstacle that holds the shape's last sample, if the shape stands still and fixed
 * obstacles hold all its samples; else NULL. */
const Obstacle *scene_burying_obstacle(const Scene *scene, const Shape *shape);

#endif
