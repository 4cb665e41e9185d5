/* Reads a frame file, which may still be growing. */
#ifndef WISP_IO_FRAMES_READER_H
#define WISP_IO_FRAMES_READER_H

#include "base/error.h"
#include "base/partition.h"
#include "physics/scene_scalars.h"

/* What the file held when it was opened. The shapes of all these datasets have been checked. */
typedef struct {
    WispGrid grid;
    int64_t records;               /* at least 1 */
    int64_t frames;                /* the number of frames with diagnostics */
    uint64_t fields;               /* a bit for each WispField */
    int64_t particles;             /* 0 if it holds none */
    char names[FIELD_NUMBERS][40]; /* of each of those fields */
    double ambient[FIELD_NUMBERS];
} FrameContents;

typedef struct FrameReader FrameReader;

bool frame_file_is_hdf5(const char *path);

/* Opens a frame file. A reader's errors are not sticky: it stays usable after a call fails. */
FrameReader *frame_reader_open(const char *path, FrameContents *contents, WispError *error);
void frame_reader_close(FrameReader *r);

/* The first finds the record of a frame, where −1 is the last frame. The second gives a record's
 * frame number and time. */
bool frame_reader_find(FrameReader *r, int64_t frame, int64_t *record, WispError *error);
bool frame_reader_time(FrameReader *r, int64_t record, int64_t *frame, double *time,
                       WispError *error);

/* These read a field, or a box of it, as floats or doubles, failing if a value is not finite, and
 * the particles' positions in metres. The file must contain them. */
bool frame_reader_field(FrameReader *r, int64_t record, WispField field, WispPrecision precision,
                        void *values, WispError *error);
bool frame_reader_box(FrameReader *r, int64_t record, WispField field, Block box,
                      WispPrecision precision, void *values, WispError *error);
bool frame_reader_particles(FrameReader *r, int64_t record, double *positions, WispError *error);

/* Reads one row of a series of `count` doubles under /diagnostics. Returns whether there is one. */
bool frame_reader_diagnostic(FrameReader *r, const char *name, int64_t frame, int count,
                             double *values);

/* Allocates a buffer, or fails with a message about `what` if memory is short. The caller frees
 * it. */
void *frame_reader_alloc(FrameReader *r, const char *what, int64_t bytes, WispError *error);

/* Returns the stored scene as YAML. The caller frees it. */
char *frame_reader_scene(FrameReader *r, WispError *error);

#endif
