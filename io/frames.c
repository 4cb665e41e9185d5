#include "io/frames.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/replacement.h"
#include "io/frame_diagnostics.h"
#include "io/h5_chunks.h"

struct FrameWriter {
    FramesHeader header;
    H5File file;
    OrderedFile bytes;
    Replacement draft;
    bool is_draft;
    Packer packer;
    int64_t frames, records;
    char path[];
};

static FrameWriter *new_writer(const char *path, const FramesHeader *header, WispError *error) {
    const size_t path_bytes = strlen(path) + 1;
    FrameWriter *w = error_calloc(error, 1, (int64_t)(sizeof *w + path_bytes));
    if (!w)
        return NULL;
    h5_prepare();
    w->header = *header;
    w->bytes.descriptor = -1;
    w->file = (H5File){.id = -1, .path = memcpy(w->path, path, path_bytes)};
    return w;
}

static bool is_sound(FrameWriter *w, WispError *error) {
    if (w->bytes.cause)
        error_set(&w->file.error, WISP_FAILED, "%s: cannot write: %s", w->path,
                  strerror(w->bytes.cause));
    return error_pass(error, &w->file.error);
}

static FrameWriter *sound_or_closed(FrameWriter *w, bool opened, WispError *error) {
    if (opened && is_sound(w, error))
        return w;
    frames_close(w, error);
    return NULL;
}

FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error) {
    FrameWriter *w = new_writer(path, header, error);
    if (!w || !(w->is_draft = replacement_begin_growing(&w->draft, w->path, overwrite, error)))
        return sound_or_closed(w, false, error);
    w->bytes = ordered_open(w->draft.descriptor);
    h5_create_ordered(&w->file, w->path, &w->bytes, layout_node_entries(header));
    layout_create(&w->file, header);
    return sound_or_closed(w, true, error);
}

bool frames_publish(FrameWriter *w, WispError *error) {
    h5_flush(&w->file);
    w->is_draft = !(is_sound(w, error) && replacement_commit_growing(&w->draft, error));
    return !w->is_draft;
}

FrameWriter *frames_claim(const char *path, const FramesHeader *header, WispError *error) {
    FrameWriter *w = new_writer(path, header, error);
    const int descriptor = w ? output_claim(path, true, error) : -1;
    if (descriptor >= 0)
        w->bytes = ordered_open(descriptor);
    return sound_or_closed(w, descriptor >= 0, error);
}

static void take_level(FrameWriter *w) {
    const int asked = w->header.level;
    FOR_PARTS (part, w->header.scene)
        w->header.level = h5_deflate_level(&w->file, layout_path(part).text);
    if (asked >= 0 && asked != w->header.level)
        error_set(&w->file.error, WISP_BAD_INPUT,
                  "%s: it was begun with --compression=%d, and must go on so", w->path,
                  w->header.level);
}

static void cut(FrameWriter *w) {
    const H5Series numbers = number_series(1);
    w->bytes.shrinks = true;
    h5_cut_series(&w->file, FRAMES_TIMES, &numbers, w->records);
    layout_count_records(&w->file, w->records);
    h5_flush(&w->file);
    w->bytes.shrinks = false;
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        h5_cut_series(&w->file, layout_path(part).text, &series, w->records);
    }
    diagnostics_cut(&w->file, w->header.scene, w->frames);
}

/* Opened anew, HDF5 has forgotten the space that it freed. So all that it adds lies in new space,
 * which the order of the writes relies on. */
static void reopen(FrameWriter *w) {
    h5_close(&w->file);
    if (h5_is_sound(&w->file))
        h5_open_ordered(&w->file, w->path, &w->bytes);
}

bool frames_prepare(FrameWriter *w, WispError *error) {
    reopen(w);
    take_level(w);
    return is_sound(w, error);
}

bool frames_rewind(FrameWriter *w, int64_t records, int64_t frames, WispError *error) {
    w->records = records;
    w->frames = frames;
    cut(w);
    reopen(w);
    h5_replace_text(&w->file, "/scene", w->header.yaml);
    return is_sound(w, error);
}

bool frames_put_diagnostics(FrameWriter *w, const double *rows, int count, WispError *error) {
    const Scene *scene = w->header.scene;
    diagnostics_put(&w->file, scene, w->frames, (Rows){rows, count, diagnostics_width(scene), 0});
    w->frames += count;
    return is_sound(w, error);
}

bool frames_put_record(FrameWriter *w, const void *parts, double time, WispError *error) {
    const char *values = parts;
    FOR_PARTS (part, w->header.scene) {
        const H5Series series = layout_series(&w->header, part);
        h5_put_chunks(&w->file, layout_path(part).text, &series, w->records, values, &w->packer);
        values += layout_bytes(&w->header, part);
    }
    const H5Series numbers = number_series(1);
    h5_flush(&w->file);
    h5_put_rows(&w->file, FRAMES_TIMES, &numbers, w->records, (Rows){&time, 1, 1, 0});
    layout_count_records(&w->file, w->records + 1);
    h5_flush(&w->file);
    w->records += h5_is_sound(&w->file);
    return is_sound(w, error);
}

int64_t frames_records(const FrameWriter *w) {
    return w->records;
}

bool frames_flush(FrameWriter *w, WispError *error) {
    h5_flush(&w->file);
    return is_sound(w, error);
}

bool frames_sync(FrameWriter *w, WispError *error) {
    if (frames_flush(w, error) && fsync(w->bytes.descriptor) != 0)
        w->bytes.cause = errno;
    return is_sound(w, error);
}

bool frames_close(FrameWriter *w, WispError *error) {
    if (!w)
        return true;
    h5_close(&w->file);
    ordered_close(&w->bytes);
    if (w->is_draft)
        replacement_abandon(&w->draft);
    else if (w->bytes.descriptor >= 0 && close(w->bytes.descriptor) != 0 && !w->bytes.cause)
        w->bytes.cause = errno;
    const bool whole = is_sound(w, error);
    packer_free(&w->packer);
    free(w);
    return whole;
}
