/* Detects changed meshes. A scene names only their files, so a checkpoint keeps a hash of each. */
#ifndef WISP_IO_CHECKPOINT_MESH_HASHES_H
#define WISP_IO_CHECKPOINT_MESH_HASHES_H

#include "io/checkpoint/datasets.h"
#include "physics/scene.h"

/* Writes the hashes. When restoring, fails if the scene's meshes do not match them. */
bool checkpoint_serialize_meshes(CheckpointFile *c, const Scene *scene, bool restores);

#endif
