/* Lists the numbers of a scene that a user may want to tune. */
#ifndef WISP_IO_SCENE_NUMBERS_H
#define WISP_IO_SCENE_NUMBERS_H

#include "physics/scene.h"

/* As wisp_scene_numbers. */
int scene_list_numbers(const Scene *scene, WispNumber *list, int capacity);

#endif
