#ifndef WISP_IO_SCENE_WRITE_H
#define WISP_IO_SCENE_WRITE_H

#include "base/error.h"
#include "physics/scene.h"

/* The scene as YAML with every default written out, which reads back as the same scene.
 * The caller frees it. */
char *scene_to_yaml(const Scene *scene, WispError *error);

#endif
