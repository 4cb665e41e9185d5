/* Reading a frame file, which may still be growing. */
#ifndef WISP_IO_FRAMES_READER_H
#define WISP_IO_FRAMES_READER_H

#include "base/error.h"

/* As it was when it was opened. Every dataset that this tells of has the shape that it should. */
typedef struct {
    WispGrid grid;
    int64_t records;   /* at least 1 */
    int64_t frames;    /* that have diagnostics */
    int fields;        /* a bit for each WispField */
    int64_t particles; /* 0 if it holds none */
} FrameContents;

typedef struct FrameReader FrameReader;

bool frame_file_is_hdf5(const char *path);

/* A call that fails does no harm to the next. */
FrameReader *frame_reader_open(const char *path, FrameContents *contents, WispError *error);
void frame_reader_close(FrameReader *r);

/* The record of a frame, of which −1 is the last; and the frame and the time of a record. */
bool frame_reader_find(FrameReader *r, int64_t frame, int64_t *record, WispError *error);
bool frame_reader_when(FrameReader *r, int64_t record, int64_t *frame, double *time,
                       WispError *error);

/* Of what the file holds: a field as finite floats or doubles, and the particles in metres. */
bool frame_reader_field(FrameReader *r, int64_t record, WispField field, WispPrecision precision,
                        void *values, WispError *error);
bool frame_reader_particles(FrameReader *r, int64_t record, double *positions, WispError *error);

/* Room to read `what` into, if the host has it. The caller frees it. */
void *frame_reader_alloc(FrameReader *r, const char *what, int64_t bytes, WispError *error);

/* The YAML of its scene, which the caller frees. */
char *frame_reader_scene(FrameReader *r, WispError *error);

typedef struct {
    WispGrid grid;
    int64_t number;
    double *fields[WISP_FIELD_COUNT]; /* [nz][ny][nx] or [nz][ny][nx][3]; NULL if not there */
} Frame;

/* Reads those of `fields`, a bit for each WispField, that the file has. `number` names a frame, not
 * a record; −1 is the last. Call frame_free afterwards, whether or not this succeeds. */
bool frame_read(const char *path, int64_t number, int fields, Frame *frame, WispError *error);

void frame_free(Frame *frame);

#endif
