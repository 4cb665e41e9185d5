#ifndef WISP_IO_CHECKPOINT_SCENE_COMPARE_H
#define WISP_IO_CHECKPOINT_SCENE_COMPARE_H

#include "base/error.h"

/* Whether a run of the resolved scene `stored`, from the file `name`, may go on as `now`: they
 * differ in nothing but time.frames and view. If not, names the first key and both values. */
bool scene_may_resume(const char *stored, const char *now, const char *name, WispError *error);

/* Whether a resumed run may give this key, such as "time.frames", another value. Files may have
 * moved: a mesh is known by the hash of its triangles, not by its path. */
bool scene_key_may_change(const char *path);

#endif
