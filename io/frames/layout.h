/* What a frame file holds, and where: HDF5 that is also a VTKHDF image with time steps. See
 * docs/frames.md. */
#ifndef WISP_IO_FRAMES_LAYOUT_H
#define WISP_IO_FRAMES_LAYOUT_H

#include "base/text.h"
#include "io/hdf5/file.h"
#include "physics/scene.h"

enum { FRAMES_FORMAT = 1 };

#define FRAMES_POSITIONS "/particles/position"
#define FRAMES_TIMES "/VTKHDF/Steps/Values"

bool frames_has_extension(const char *path); /* .h5, .hdf5 or .vtkhdf */
Phrase frames_field_path(WispField field);

typedef struct {
    const Scene *scene; /* which must outlive the writer */
    WispPrecision precision;
    int level;        /* of deflate */
    int64_t records;  /* as planned; more may come */
    int node_entries; /* of a chunk index; 0 to suit the plan */
    const char *version, *engine, *yaml;
} FramesHeader;

/* The parts of a record are the fields, and then the particles. */
enum { FRAMES_PARTS = WISP_FIELD_COUNT + 1 };

#define FOR_PARTS(part, scene)                      \
    for (int part = 0; part < FRAMES_PARTS; part++) \
        if ((scene)->output.fields >> part & 1)

Phrase layout_path(int part);
H5Series layout_series(const FramesHeader *header, int part);
H5Series layout_times(const FramesHeader *header);
int64_t layout_bytes(const FramesHeader *header, int part);
int layout_node_entries(const FramesHeader *header);

/* All groups and series, with no record; or only the series of the parts. */
void layout_create(H5File *f, const FramesHeader *header);
void layout_create_parts(H5File *f, const FramesHeader *header);

/* VTK overruns its memory unless the times are just as many, so the two change in one flush. */
void layout_set_record_count(H5File *f, int64_t records);

#endif
