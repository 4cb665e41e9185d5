/* Writes a resolved scene as YAML. */
#ifndef WISP_IO_SCENE_WRITE_H
#define WISP_IO_SCENE_WRITE_H

#include "base/error.h"
#include "physics/scene.h"

/* Returns YAML with every default written out, which loads as the same scene. The caller frees
 * it. */
char *scene_to_yaml(const Scene *scene, WispError *error);

#endif
