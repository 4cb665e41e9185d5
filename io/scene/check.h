#ifndef WISP_IO_SCENE_CHECK_H
#define WISP_IO_SCENE_CHECK_H

#include "io/scene/warnings.h"
#include "io/yaml/errors.h"
#include "physics/scene.h"

/* Checks the keys of a bound scene against one another, and derives its sides, its grid and the
 * names that were left out. It opens no file, and skips each check whose keys hold a mistake. */
void scene_check(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors);

#endif
