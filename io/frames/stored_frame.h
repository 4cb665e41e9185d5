/* The scalars and the velocity of one frame of a frame file, read cell by cell. Only a few
 * chunks are in memory at once, so a rank that samples its own block never holds a whole field. */
#ifndef WISP_IO_FRAMES_STORED_FRAME_H
#define WISP_IO_FRAMES_STORED_FRAME_H

#include "io/frames/reader.h"

typedef struct StoredFrame StoredFrame;

typedef struct {
    FrameContents contents; /* with only the fields that can be read */
    int64_t number;
} StoredFrameInfo;

/* `number` names a frame, not a record; −1 is the last. A frame that is small enough is read and
 * checked at once. For a larger one the file stays open. */
StoredFrame *stored_frame_open(const char *path, int64_t number, StoredFrameInfo *info,
                               WispError *error);
void stored_frame_close(StoredFrame *frame);

/* One component of a field at the corners of the box between two cells, with x fastest; NaN where
 * the file is damaged. It is thread-safe, and fast if the calls sweep the grid in that order. */
void stored_frame_corners(StoredFrame *frame, WispField field, int component,
                          const int64_t ends[2][3], double values[8]);

#endif
