#include "io/frames/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/frames/diagnostics.h"
#include "io/frames/writer_state.h"

/* A commit opens every series, so diagnostics are buffered in memory until then, up to these
 * limits. */
enum { MAX_BUFFERED_BYTES = 32 << 20, MAX_BUFFERED_ROWS = 4096 };

enum { MAX_CACHED_BYTES = 16 << 20 }; /* of HDF5's metadata, which grows with the indices */

FrameWriter *writer_new(const char *path, const FramesHeader *header, WispError *error) {
    const size_t path_bytes = strlen(path) + 1;
    FrameWriter *w = error_calloc(error, 1, (int64_t)(sizeof *w + path_bytes));
    if (!w)
        return NULL;
    w->header = *header;
    w->compressor.threads = header->threads;
    w->bytes.descriptor = w->spool.bytes.descriptor = -1;
    w->file = w->spool.file = (H5File){.id = -1, .path = memcpy(w->path, path, path_bytes)};
    w->row_width = diagnostics_width(header->scene);
    const int row_bytes = w->row_width * (int)sizeof(double);
    w->row_capacity = (int)fmin(1 + (double)MAX_BUFFERED_BYTES / row_bytes, MAX_BUFFERED_ROWS);
    if ((w->rows = error_calloc(error, w->row_capacity, row_bytes)))
        return w;
    free(w);
    return NULL;
}

bool writer_is_ok(FrameWriter *w, WispError *error) {
    if (w->bytes.error_number)
        error_set(&w->file.error, WISP_FAILED, "%s: cannot write: %s", w->path,
                  strerror(w->bytes.error_number));
    error_pass(&w->file.error, &w->spool.file.error);
    return error_pass(error, &w->file.error);
}

void writer_reopen(FrameWriter *w) {
    h5_close(&w->file);
    if (h5_ok(&w->file))
        h5_open_ordered(&w->file, w->path, &w->bytes);
    FOR_PARTS (part, w->header.scene)
        h5_keep_open(&w->file, layout_path(&w->header, part).text);
}

FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error) {
    FrameWriter *w = writer_new(path, header, error);
    if (w && (w->is_temporary = atomic_file_begin(&w->output, w->path, overwrite, error))) {
        w->bytes = ordered_open(w->output.descriptor);
        h5_create_ordered(&w->file, w->path, &w->bytes, layout_node_entries(header));
        layout_create(&w->file, header);
        if (writer_is_ok(w, error))
            return w;
    }
    frames_close(w, error);
    return NULL;
}

bool frames_publish(FrameWriter *w, WispError *error) {
    frames_commit(w, error);
    writer_reopen(w);
    w->is_temporary = !(writer_is_ok(w, error) && atomic_file_commit_open(&w->output, error));
    return !w->is_temporary;
}

bool frames_write_diagnostics(FrameWriter *w, const double *rows, int count, WispError *error) {
    for (int n = 0; n < count; n++) {
        if (w->row_count == w->row_capacity && !frames_commit(w, error))
            return false;
        memcpy(w->rows + (int64_t)w->row_count++ * w->row_width, rows + (int64_t)n * w->row_width,
               (size_t)w->row_width * sizeof *rows);
    }
    return writer_is_ok(w, error);
}

void writer_write_parts(FrameWriter *w, H5File *file, int64_t index, ChunkSource *source) {
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        h5_write_record((H5Record){file, layout_path(&w->header, part).text, &series, index, part},
                        source);
    }
}

void writer_copy_parts(FrameWriter *w, int64_t index, H5File *from, int64_t from_index) {
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        const ShortText name = layout_path(&w->header, part);
        h5_copy_record((H5Record){&w->file, name.text, &series, index, part},
                       (H5Record){from, name.text, &series, from_index, part});
    }
}

bool frames_write_chunks(FrameWriter *w, ChunkSource *source, int64_t frame, WispError *error) {
    const bool was_catching_up = w->is_catching_up;
    if (was_catching_up && catch_up_takes_record(w, source, frame))
        return writer_is_ok(w, error);
    writer_write_parts(w, &w->file, w->written.count, source);
    w->written = (Records){w->written.count + 1, frame};
    /* Records that replaced stored ones are committed at once. */
    return was_catching_up ? frames_commit(w, error) : writer_is_ok(w, error);
}

/* A record in this process's memory. It compresses as many chunks at once as there are lanes. */
typedef struct {
    ChunkSource source;
    FrameWriter *writer;
    const char *parts;
    int part, count;
    int64_t first;
    ChunkBytes packed[COMPRESSOR_LANES];
} WholeRecord;

static bool pack_chunks(WholeRecord *r, H5Record record, int64_t first) {
    FrameWriter *w = r->writer;
    const char *values = r->parts;
    FOR_PARTS (part, w->header.scene)
        values += part < record.part ? layout_bytes(&w->header, part) : 0;
    const ChunkFormat format = h5_chunk_format(record.series);
    const int64_t left = h5_chunk_count(record.series) - first;
    const int lanes = compressor_lanes(&w->compressor);
    r->part = record.part;
    r->first = first;
    r->count = left < lanes ? (int)left : lanes;
    for (int n = 0; n < r->count; n++) {
        const H5Chunk c = h5_chunk(record.series, first + n);
        r->packed[n] =
            (ChunkBytes){values + c.first * format.value_size, c.count * format.value_size};
    }
    return compressor_pack(&w->compressor, format, r->packed, r->count, &record.file->error);
}

static bool get_chunk(ChunkSource *source, H5Record record, int64_t number, ChunkBytes *stored) {
    WholeRecord *r = (WholeRecord *)source;
    const bool is_packed =
        record.part == r->part && number >= r->first && number < r->first + r->count;
    if (!is_packed && !pack_chunks(r, record, number))
        return false;
    *stored = r->packed[number - r->first];
    return true;
}

bool frames_write_record(FrameWriter *w, const void *parts, int64_t frame, WispError *error) {
    WholeRecord record = {{get_chunk}, .writer = w, .parts = parts};
    return frames_write_chunks(w, &record.source, frame, error);
}

static void write_rows(FrameWriter *w) {
    const int64_t end = w->frames + w->row_count;
    const bool keeps_stored = w->is_catching_up && w->must_match && end <= w->stored_frames;
    if (w->row_count > 0 && !keeps_stored)
        diagnostics_write(&w->file, w->header.scene,
                          (Rows){w->rows, w->row_count, w->row_width, .first = w->frames,
                                 .length = end > w->stored_frames ? end : w->stored_frames});
    w->frames = end;
    w->row_count = 0;
}

/* Writes the new records' times and raises NSteps. Their data must be on disk already. */
static void commit_records(FrameWriter *w) {
    const Scene *scene = w->header.scene;
    const int count = (int)(w->written.count - w->committed.count);
    double *times = error_calloc(&w->file.error, count, sizeof *times);
    if (!times)
        return;
    for (int n = 0; n < count - 1; n++)
        times[n] = scene_frame_time(scene, (w->committed.count + n) * scene->output.every);
    times[count - 1] = scene_frame_time(scene, w->written.last_frame);
    const H5Series series = layout_times(&w->header);
    h5_write_rows(&w->file, FRAMES_TIMES, &series,
                  (Rows){times, count, 1, .first = w->committed.count, .length = w->written.count});
    free(times);
    layout_set_record_count(&w->file, w->written.count);
    h5_flush(&w->file);
    if (h5_ok(&w->file))
        w->committed = w->written;
}

bool frames_commit(FrameWriter *w, WispError *error) {
    catch_up_try_to_end(w);
    write_rows(w);
    h5_flush(&w->file);
    if (w->written.count > w->committed.count)
        commit_records(w);
    if (h5_cached_bytes(&w->file) > MAX_CACHED_BYTES)
        writer_reopen(w);
    return writer_is_ok(w, error);
}

Records frames_records(const FrameWriter *w) {
    return w->committed;
}

/* Stores a single record twice. vtkHDFReader takes a file with one record to have no time axis, and
 * fails on it. */
static void repeat_lone_record(FrameWriter *w) {
    const Records lone = w->committed;
    writer_copy_parts(w, 1, &w->file, 0);
    h5_flush(&w->file);
    w->written.count = 2;
    commit_records(w);
    w->committed = w->written = lone;
}

bool frames_finish(FrameWriter *w, WispError *error) {
    if (frames_commit(w, error) && !w->is_catching_up && w->committed.count == 1)
        repeat_lone_record(w);
    return writer_is_ok(w, error);
}

bool frames_close(FrameWriter *w, WispError *error) {
    if (!w)
        return true;
    spool_close(&w->spool);
    h5_close(&w->file);
    ordered_close(&w->bytes);
    if (w->is_temporary)
        atomic_file_abandon(&w->output);
    else if (output_close(w->bytes.descriptor) != 0 && !w->bytes.error_number)
        w->bytes.error_number = errno;
    const bool whole = writer_is_ok(w, error);
    compressor_free(&w->compressor);
    free(w->rows);
    free(w);
    return whole;
}
