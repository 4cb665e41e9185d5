/* Lets a resumed run catch up with the records that its frame file already holds. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/temp_file.h"
#include "io/frames/diagnostics.h"
#include "io/frames/writer_state.h"

FrameWriter *frames_open_for_resume(const char *path, const FramesHeader *header,
                                    WispError *error) {
    FrameWriter *w = writer_new(path, header, error);
    const int descriptor = w ? output_open_locked(path, error) : -1;
    if (descriptor >= 0) {
        w->bytes = ordered_open(descriptor);
        if (writer_is_ok(w, error))
            return w;
    }
    frames_close(w, error);
    return NULL;
}

static void adopt_deflate_level(FrameWriter *w) {
    const int asked = w->header.level;
    FOR_PARTS (part, w->header.scene)
        w->header.level = h5_deflate_level(&w->file, layout_path(&w->header, part).text);
    if (asked >= 0 && asked != w->header.level)
        error_set(&w->file.error, WISP_BAD_INPUT,
                  "%s: it was begun with --compression=%d, and must be resumed with the same",
                  w->path, w->header.level);
}

bool frames_resume(FrameWriter *w, int64_t frame, Records stored, int64_t stored_frames,
                   WispError *error) {
    const int every = w->header.scene->output.every;
    writer_reopen(w);
    adopt_deflate_level(w);
    w->committed = stored;
    w->written = (Records){frame / every + 1, frame - frame % every};
    w->frames = frame + 1;
    w->stored_frames = stored_frames;
    w->is_catching_up = true;
    w->was_left_open = w->bytes.length > w->bytes.used; /* closing trims the sparse tail */
    w->must_match = frame == 0 && !w->was_left_open;
    return writer_is_ok(w, error);
}

bool frames_was_left_open(const FrameWriter *w) {
    return w->was_left_open;
}

bool frames_has_diverged(const FrameWriter *w) {
    return w->spool.records > 0;
}

static void spool_open(FrameWriter *w) {
    Spool *spool = &w->spool;
    Path name;
    const int descriptor = temp_file_create(path_resolved(w->path).text, &name);
    if (descriptor < 0) {
        h5_checked(&spool->file, -1);
        return;
    }
    unlink(name.text);
    spool->bytes = ordered_open(descriptor);
    h5_create_ordered(&spool->file, w->path, &spool->bytes, layout_node_entries(&w->header));
    layout_create_parts(&spool->file, &w->header);
}

void spool_close(Spool *spool) {
    spool->file.bytes = NULL; /* the spool never needs to be committed */
    h5_close(&spool->file);
    ordered_close(&spool->bytes);
    output_close(spool->bytes.descriptor);
    spool->bytes.descriptor = -1;
    spool->records = 0;
}

/* Truncates the file to the records that this run has written or reproduced. NSteps is lowered
 * before the data is removed. */
static void truncate_to_written(FrameWriter *w) {
    const H5Series times = layout_times(&w->header);
    w->bytes.shrinks = true;
    h5_truncate_series(&w->file, FRAMES_TIMES, &times, w->written.count);
    layout_set_record_count(&w->file, w->written.count);
    h5_flush(&w->file);
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        h5_truncate_series(&w->file, layout_path(&w->header, part).text, &series, w->written.count);
    }
    if (w->stored_frames > w->frames + w->row_count) {
        w->stored_frames = w->frames + w->row_count;
        diagnostics_truncate(&w->file, w->header.scene, w->stored_frames);
    }
    writer_reopen(w);
    w->bytes.shrinks = false;
    w->committed = w->written;
}

static void end_catch_up(FrameWriter *w) {
    h5_flush(&w->file);
    h5_replace_text(&w->file, "/scene", w->header.yaml);
    truncate_to_written(w);
    for (int64_t n = 0; n < w->spool.records; n++)
        writer_copy_parts(w, w->written.count++, &w->spool.file, n);
    spool_close(&w->spool);
    w->is_catching_up = false;
}

void catch_up_try_to_end(FrameWriter *w) {
    if (w->is_catching_up && w->written.count == w->committed.count)
        end_catch_up(w);
}

static bool repeats_stored_record(FrameWriter *w, ChunkSource *source) {
    bool equal = true;
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        const ShortText name = layout_path(&w->header, part);
        equal = equal &&
                h5_record_equals((H5Record){&w->file, name.text, &series, w->written.count, part},
                                 source);
    }
    return equal;
}

static bool refuse_to_replace(FrameWriter *w, int64_t frame) {
    return error_set(&w->file.error, WISP_BAD_INPUT,
                     "%s: it has no checkpoint to go on from, and this run's frame %lld differs "
                     "from the one that it holds; put its checkpoint beside it, or start anew with "
                     "--overwrite",
                     w->path, (long long)frame);
}

/* A stored last record that is not on the `every` schedule is replaced by the next scheduled one,
 * because an uninterrupted run would not have it. For the same reason, a run that ends before the
 * stored records do adds no unscheduled record. */
bool catch_up_takes_record(FrameWriter *w, ChunkSource *source, int64_t frame) {
    const int64_t last = w->committed.last_frame;
    const bool is_stored =
        frame == last || (frame < last && frame % w->header.scene->output.every == 0);
    if (is_stored && !frames_has_diverged(w) && repeats_stored_record(w, source)) {
        w->written = (Records){w->written.count + 1, frame};
        return true;
    }
    if (is_stored && w->must_match)
        return !refuse_to_replace(w, frame);
    if (frame >= last) {
        end_catch_up(w);
        return false;
    }
    if (is_stored && !frames_has_diverged(w))
        spool_open(w);
    if (is_stored)
        writer_write_parts(w, &w->spool.file, w->spool.records++, source);
    return true;
}
