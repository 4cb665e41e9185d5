/* Hashes by which a run recognises its own files. They are stored, so changing them changes the
 * file formats. */
#ifndef WISP_IO_CHECKPOINT_SCENE_HASH_H
#define WISP_IO_CHECKPOINT_SCENE_HASH_H

#include "base/error.h"
#include "physics/scene.h"

/* Hashes a mesh's triangles, after placement on a grid of this spacing. */
int64_t mesh_hash(const Mesh *mesh, double spacing);

/* Hashes everything that a resumed run may not change: the meshes, the precision, and the resolved
 * scene without the keys that scene_key_may_change allows. */
bool scene_hash(const Scene *scene, const char *yaml, WispPrecision precision, uint64_t *hash,
                WispError *error);

#endif
