/* Hashes by which a run knows its own files. They are stored, so they are part of the formats. */
#ifndef WISP_IO_CHECKPOINT_SCENE_HASH_H
#define WISP_IO_CHECKPOINT_SCENE_HASH_H

#include "base/error.h"
#include "physics/scene.h"

/* Of a mesh's placed triangles, on a grid of this spacing. */
int64_t mesh_hash(const Mesh *mesh, double spacing);

/* Of all that a resumed run may not change: the resolved scene but for the keys that
 * scene_key_may_change names, its meshes, and the precision. */
bool scene_hash(const Scene *scene, const char *yaml, WispPrecision precision, uint64_t *hash,
                WispError *error);

#endif
