/* Warns where a scene cannot show what it plainly means to. */
#ifndef WISP_IO_SCENE_NO_EFFECT_H
#define WISP_IO_SCENE_NO_EFFECT_H

#include "io/scene/warnings.h"
#include "physics/scene.h"

/* Of a scene with no errors, whose files have been read. */
void scene_warn_of_no_effect(const Scene *scene, const Node *root, Warnings *warnings);

#endif
