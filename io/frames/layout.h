/* The layout of a frame file: an HDF5 file that is also a VTKHDF image with time steps. See
 * docs/frames.md. */
#ifndef WISP_IO_FRAMES_LAYOUT_H
#define WISP_IO_FRAMES_LAYOUT_H

#include "base/partition.h"
#include "base/text.h"
#include "io/hdf5/file.h"
#include "physics/scene_scalars.h"

enum { FRAMES_FORMAT = 1 };

#define FRAMES_POSITIONS "/particles/position"
#define FRAMES_TIMES "/VTKHDF/Steps/Values"

bool frames_has_extension(const char *path); /* .h5, .hdf5 or .vtkhdf */
ShortText frames_field_path(const char *name);

typedef struct {
    const Scene *scene; /* must outlive the writer */
    WispPrecision precision;
    int level;        /* deflate level */
    int64_t records;  /* the planned number; more may be written */
    int node_entries; /* per B-tree node of a chunk index; 0 chooses from `records` */
    const char *version, *engine, *yaml;
    int threads; /* that compress; 0 for one on each core */
} FramesHeader;

/* A record is one stored frame. Its parts are numbered as the fields, and the particles' positions
 * take the number that is free among those. */
enum { FRAMES_PARTS = FIELD_NUMBERS, PARTICLES_PART = WISP_FIELD_COUNT };

#define FOR_PARTS(part, scene)                      \
    for (int part = 0; part < FRAMES_PARTS; part++) \
        if ((scene)->output.fields >> part & 1)

/* A part's dataset path and shape, the series of record times, and a part's bytes per record. */
ShortText layout_path(const FramesHeader *header, int part);
H5Series layout_series(const FramesHeader *header, int part);
H5Series layout_times(const FramesHeader *header);
int64_t layout_bytes(const FramesHeader *header, int part);
int layout_node_entries(const FramesHeader *header);

/* A field's series with only its shape and chunks. */
H5Series layout_field_shape(const WispGrid *grid, WispField field);
/* The cells of one chunk of a part. Particles count along x. */
Block layout_chunk_box(const H5Series *series, int part, int64_t number);

/* layout_create makes every group and dataset, with no records. layout_create_parts makes only the
 * datasets of the parts. */
void layout_create(H5File *f, const FramesHeader *header);
void layout_create_parts(H5File *f, const FramesHeader *header);

/* Sets NSteps. VTK overruns its memory unless there are exactly as many times, so change both in
 * the same flush. */
void layout_set_record_count(H5File *f, int64_t records);

#endif
