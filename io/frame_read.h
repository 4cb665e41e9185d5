/* Reading one frame of a frame file. */
#ifndef WISP_IO_FRAME_READ_H
#define WISP_IO_FRAME_READ_H

#include "base/error.h"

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
