/* The state of a FrameWriter, which writer.c and resume.c share. */
#ifndef WISP_IO_FRAMES_WRITER_STATE_H
#define WISP_IO_FRAMES_WRITER_STATE_H

#include "base/atomic_file.h"
#include "io/frames/writer.h"

/* A temporary file for the records of a resumed run that differ from the stored ones. */
typedef struct {
    H5File file;
    OrderedFile bytes;
    int64_t records;
} Spool;

struct FrameWriter {
    FramesHeader header;
    H5File file;
    OrderedFile bytes;
    AtomicFile output;
    bool is_temporary;
    ChunkCompressor compressor;

    Records committed; /* counted in the file's NSteps */
    Records written;   /* by this run, committed or not */
    int64_t frames;    /* the number whose diagnostics are in the file */
    double *rows;      /* the diagnostics of later frames, until the next commit */
    int row_count, row_capacity, row_width;

    bool is_catching_up;   /* with the records that the file held on resuming */
    bool must_match;       /* a record that differs from the stored one is an error */
    int64_t stored_frames; /* the length of the diagnostics on resuming */
    Spool spool;
    bool was_left_open;

    char path[];
};

FrameWriter *writer_new(const char *path, const FramesHeader *header, WispError *error);
bool writer_is_ok(FrameWriter *w, WispError *error);

/* Closes and reopens the HDF5 file, which makes HDF5 forget its free space. Everything that it adds
 * then goes at the end of the file, which the write ordering relies on. */
void writer_reopen(FrameWriter *w);

/* Writes a record's parts to `file`, or copies them from a record of `from`. */
void writer_write_parts(FrameWriter *w, H5File *file, int64_t index, ChunkSource *source);
void writer_copy_parts(FrameWriter *w, int64_t index, H5File *from, int64_t from_index);

/* Handles a record while the run is catching up. Returns false if the caller must still append
 * it. */
bool catch_up_takes_record(FrameWriter *w, ChunkSource *source, int64_t frame);

/* Ends the catch-up if this run has reproduced all the stored records. */
void catch_up_try_to_end(FrameWriter *w);

void spool_close(Spool *spool);

#endif
