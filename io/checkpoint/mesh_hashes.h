/* A scene names its meshes only by their files, so a checkpoint keeps a hash of each. */
#ifndef WISP_IO_CHECKPOINT_MESH_HASHES_H
#define WISP_IO_CHECKPOINT_MESH_HASHES_H

#include "io/checkpoint/datasets.h"
#include "physics/scene.h"

/* Stores the hashes, or refuses a scene whose meshes have others. */
bool checkpoint_serialize_meshes(CheckpointFile *c, const Scene *scene, bool restores);

#endif
