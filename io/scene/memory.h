/* What a scene owns: its lists, texts, formulas and meshes. */
#ifndef WISP_IO_SCENE_MEMORY_H
#define WISP_IO_SCENE_MEMORY_H

#include "base/error.h"
#include "physics/scene.h"

/* Has scene_free release the object, before any that the scene took earlier. Returns the object,
 * or NULL if it is NULL or had to be released at once. */
void *scene_own(Scene *scene, void *object, void (*release)(void *), WispError *error);

void *scene_calloc(Scene *scene, int64_t count, int64_t size, WispError *error);
const char *scene_copy_text(Scene *scene, const char *text, WispError *error);

void scene_free(Scene *scene);

#endif
