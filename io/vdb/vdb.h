/* Writes one frame as an OpenVDB file of sparse float grids. See docs/opening.md. */
#ifndef WISP_IO_VDB_VDB_H
#define WISP_IO_VDB_VDB_H

#include "io/vdb/tree.h"
#include "physics/scene_scalars.h"

typedef struct {
    int64_t frame;
    double time, fps;
    const char *version; /* of wisp */
    uint64_t scene_hash;
    int count;
    VdbField fields[FIELD_NUMBERS];
} VdbFrame;

/* Writes the file atomically, and syncs it to disk. */
bool vdb_write(const char *path, bool overwrite, const VdbFrame *frame, WispError *error);

/* Returns whether wisp wrote the file. If so, sets the hash of its scene, or 0 if it has none. */
bool vdb_read_scene_hash(const char *path, uint64_t *scene_hash);

#endif
