/* Named scalars. Their names become keys, so they are found before the rest of a scene is bound. */
#ifndef WISP_IO_SCENE_SCALARS_H
#define WISP_IO_SCENE_SCALARS_H

#include "io/scene/keys.h"
#include "io/scene/warnings.h"
#include "io/yaml/errors.h"

/* Gives the scene the names under `scalars`, and marks any that cannot be a name. */
void scene_find_scalars(Scene *scene, const Node *root, ErrorList *errors);

/* Sets scene->keys to scene_root, with a key for each named scalar in place of ANY_SCALAR. */
bool scene_make_keys(Scene *scene, WispError *error);

/* Moves values such as initial.co2 to their place under `scalars`. */
void scene_gather_scalar_keys(const Scene *scene, Node *root, ErrorList *errors);

/* After binding: the defaults that follow the ambient values, and the warnings about those. */
void scene_resolve_scalars(Scene *scene, const Node *root, Warnings *warnings);

/* Adds `fuel` under `scalars`, if the scene burns or uses it. Call it before scene_find_scalars. */
void scene_declare_fuel(Scene *scene, Node *root, WispError *error);

#endif
