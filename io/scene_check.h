#ifndef WISP_IO_SCENE_CHECK_H
#define WISP_IO_SCENE_CHECK_H

#include "io/document.h"
#include "physics/scene.h"

typedef struct {
    char text[4096]; /* each warning is a line */
} Warnings;

/* Checks the keys of a bound scene against one another, and derives its sides and its grid. */
bool scene_check(Scene *scene, const Node *root, Warnings *warnings, WispError *error);

#endif
