/* The keys of a scene's `view`, and their checks. */
#ifndef WISP_IO_SCENE_VIEW_H
#define WISP_IO_SCENE_VIEW_H

#include "io/scene/keys.h"
#include "io/yaml/errors.h"

extern const Key view_keys[];

void scene_resolve_view(Scene *scene, const Node *root, ErrorList *errors);

/* The view with its camera where it is at time t. */
WispView scene_view_at(const Scene *scene, double t);

#endif
