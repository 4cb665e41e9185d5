/* What may change in a running scene. */
#ifndef WISP_IO_CHECKPOINT_SCENE_CHANGES_H
#define WISP_IO_CHECKPOINT_SCENE_CHANGES_H

#include "base/error.h"
#include "physics/scene.h"

typedef struct {
    const Scene *scene;
    const char *yaml; /* resolved */
} SceneText;

/* Whether a simulation may go on from one with the other at time t. If so, it also tells whether
 * any emitter differs. */
bool scene_may_replace(SceneText old, SceneText next, double t, bool *has_new_emitters,
                       WispError *error);

/* Whether a resumed run's scene may have become the other by such changes. */
bool scene_may_have_become(SceneText first, SceneText steered, WispError *error);

#endif
