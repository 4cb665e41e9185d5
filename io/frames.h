/* Writing a frame file, so that a kill at any moment leaves whole every record that it counts. */
#ifndef WISP_IO_FRAMES_H
#define WISP_IO_FRAMES_H

#include "io/frame_layout.h"

typedef struct FrameWriter FrameWriter;

/* It writes to a draft, and the path keeps what it has until that is published. */
FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error);
bool frames_publish(FrameWriter *w, WispError *error);

/* Takes hold of a file, and mends what a kill left half done. It can then be read. */
FrameWriter *frames_claim(const char *path, const FramesHeader *header, WispError *error);

/* Opens it to go on. The header's level must be the file's, or below 0. */
bool frames_prepare(FrameWriter *w, WispError *error);

/* Then keeps so many records and frames, and stores the header's scene. */
bool frames_rewind(FrameWriter *w, int64_t records, int64_t frames, WispError *error);

/* The next frames' diagnostics, as diagnostics_flatten gives them. */
bool frames_put_diagnostics(FrameWriter *w, const double *rows, int count, WispError *error);

/* Takes the parts one after another, and counts the record once they are in the file. */
bool frames_put_record(FrameWriter *w, const void *parts, double time, WispError *error);
int64_t frames_records(const FrameWriter *w);

bool frames_flush(FrameWriter *w, WispError *error);
bool frames_sync(FrameWriter *w, WispError *error);
bool frames_close(FrameWriter *w, WispError *error); /* takes NULL */

#endif
