/* Writing a frame file, so that a kill or a power cut at any moment leaves whole every record that
 * it counts. Records and diagnostics are counted, and on the disk, from the next commit on. */
#ifndef WISP_IO_FRAMES_WRITER_H
#define WISP_IO_FRAMES_WRITER_H

#include "io/frames/layout.h"

typedef struct FrameWriter FrameWriter;

/* It writes to a draft, and the path keeps what it has until that is published. */
FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error);
bool frames_publish(FrameWriter *w, WispError *error);

/* The next frames' diagnostics, as diagnostics_flatten gives them. */
bool frames_put_diagnostics(FrameWriter *w, const double *rows, int count, WispError *error);

/* Takes the parts one after another. Its frame's diagnostics must have been put. */
bool frames_put_record(FrameWriter *w, const void *parts, int64_t frame, WispError *error);

bool frames_commit(FrameWriter *w, WispError *error);

/* The records that the file counts: frames 0, every, 2·every … and then the last. */
typedef struct {
    int64_t count, last_frame;
} Records;

Records frames_records(const FrameWriter *w);

/* The last commit, after which nothing more is put. */
bool frames_finish(FrameWriter *w, WispError *error);
bool frames_close(FrameWriter *w, WispError *error); /* takes NULL */

/* Resuming (frames_resume.c). A file may hold records past its checkpoint, and none is dropped: the
 * run computes them again, and each one that comes out the same stays. Those that differ wait in a
 * temporary file, and replace the stored ones once the run has come as far. */

/* Takes hold of a file, and finishes a commit that was cut short. It can then be read. */
FrameWriter *frames_claim(const char *path, const FramesHeader *header, WispError *error);

/* Goes on after `frame`, and changes nothing yet. The file holds these records, and diagnostics of
 * so many frames. The header's level must be the file's, or below 0. */
bool frames_resume(FrameWriter *w, int64_t frame, Records stored, int64_t stored_frames,
                   WispError *error);

/* Whether the file's last writer died, and did not close it. */
bool frames_was_left_open(const FrameWriter *w);

/* Whether records are waiting, so that the file does not hold this run's frames yet. */
bool frames_has_diverged(const FrameWriter *w);

#endif
