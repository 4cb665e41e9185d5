/* Writes a frame file crash-safely: after a kill or a power cut, every committed record is intact.
 * A commit syncs the new records and diagnostics to disk, and then counts them in NSteps. */
#ifndef WISP_IO_FRAMES_WRITER_H
#define WISP_IO_FRAMES_WRITER_H

#include "io/frames/layout.h"
#include "io/hdf5/chunks.h"

typedef struct FrameWriter FrameWriter;

/* Starts the file under a temporary name. `path` is untouched until frames_publish renames it. */
FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error);
bool frames_publish(FrameWriter *w, WispError *error);

/* Appends `count` rows of diagnostics, as diagnostics_flatten makes them. */
bool frames_write_diagnostics(FrameWriter *w, const double *rows, int count, WispError *error);

/* Appends a record, whose parts lie one after another. Write its frame's diagnostics first. */
bool frames_write_record(FrameWriter *w, const void *parts, int64_t frame, WispError *error);

/* The same from chunks that are compressed elsewhere. */
bool frames_write_chunks(FrameWriter *w, ChunkSource *source, int64_t frame, WispError *error);

bool frames_commit(FrameWriter *w, WispError *error);

/* The committed records: frames 0, every, 2·every and so on, and then last_frame. */
typedef struct {
    int64_t count, last_frame;
} Records;

Records frames_records(const FrameWriter *w);

/* Makes the last commit. Nothing may be written after it. */
bool frames_finish(FrameWriter *w, WispError *error);
bool frames_close(FrameWriter *w, WispError *error); /* accepts NULL */

/* Resuming, in resume.c. A file may hold records past its checkpoint, and none is dropped. The run
 * recomputes them, and keeps each that comes out the same. Those that differ wait in a temporary
 * file, the spool, and replace the stored ones once the run has caught up. */

/* Locks an existing file, and finishes any interrupted commit. The file can then be read. */
FrameWriter *frames_open_for_resume(const char *path, const FramesHeader *header, WispError *error);

/* Prepares to continue after `frame`, without changing the file yet. The file holds the `stored`
 * records, and diagnostics for `stored_frames` frames. The header's deflate level must be the
 * file's, or negative to adopt it. */
bool frames_resume(FrameWriter *w, int64_t frame, Records stored, int64_t stored_frames,
                   WispError *error);

/* Returns whether the file's previous writer died without closing it. */
bool frames_was_left_open(const FrameWriter *w);

/* Returns whether records wait in the spool, so that the file does not hold this run's frames
 * yet. */
bool frames_has_diverged(const FrameWriter *w);

#endif
