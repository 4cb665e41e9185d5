/* Tracks the memory that a scene owns: its lists, strings, formulas and meshes. */
#ifndef WISP_IO_SCENE_MEMORY_H
#define WISP_IO_SCENE_MEMORY_H

#include "base/error.h"
#include "physics/scene.h"

/* Registers an object for scene_free, which releases the newest first. Returns the object. Returns
 * NULL if it is NULL, or if registering failed, in which case it has been released. */
void *scene_own(Scene *scene, void *object, void (*release)(void *), WispError *error);

void *scene_calloc(Scene *scene, int64_t count, int64_t size, WispError *error);
const char *scene_copy_text(Scene *scene, const char *text, WispError *error);

void scene_free(Scene *scene);

#endif
