/* Compares the scene in a stored file with that of the run that wants to resume from it. */
#ifndef WISP_IO_CHECKPOINT_SCENE_COMPARE_H
#define WISP_IO_CHECKPOINT_SCENE_COMPARE_H

#include "io/scene/keys.h"

/* Returns whether the resolved scene `stored`, read from the file `name`, may be resumed as the
 * scene `now`. They may differ only in time.frames and view. Otherwise the error names the first
 * key that differs, and both values. The first release spelled out a default that has since
 * changed; if it may have written the scene, that value matches today's default. */
bool scene_may_resume(const char *stored, const char *now, bool may_be_first_release,
                      const char *name, WispError *error);

/* Returns whether a resumed run may change this key, such as "time.frames". Paths may change, since
 * files can move: a mesh is identified by the hash of its triangles. */
bool scene_key_may_change(const char *path);

/* Picks keys by their path. `is_in_both` is false if only one of two scenes gives the key. */
typedef bool KeyFilter(const char *path, const Key *key, bool is_in_both);

/* Fails with the first other key that differs, as one that a running scene cannot change. */
bool scene_differs_only_in(const char *was, const char *now, KeyFilter *keys, WispError *error);

#endif
