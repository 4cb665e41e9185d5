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

typedef struct {
    uint64_t scene_hash; /* 0 if the file has none */
    bool is_z_up;
} VdbOrigin;

/* Returns whether wisp wrote the file. */
bool vdb_read_origin(const char *path, VdbOrigin *origin);

#endif
