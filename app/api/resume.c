/* Resumes a frame file from its checkpoint. */
#include <stdlib.h>
#include <sys/stat.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/export.h"
#include "base/temp_file.h"
#include "io/checkpoint/scene_compare.h"
#include "io/checkpoint/scene_hash.h"
#include "io/frames/reader.h"

typedef struct {
    Records records;
    int64_t frames; /* the number that have diagnostics */
    uint64_t hash;  /* of its scene */
} Stored;

/* Reads how far the file goes. Fails if it holds a different scene. */
static bool read_stored(const char *path, const FramesHeader *header, Stored *stored,
                        WispError *error) {
    FrameContents contents = {0};
    FrameReader *reader = frame_reader_open(path, &contents, error);
    char *yaml = reader ? frame_reader_scene(reader, error) : NULL;
    *stored = (Stored){.records.count = contents.records, .frames = contents.frames};
    const bool fits = yaml && scene_may_resume(yaml, header->yaml, true, path, error) &&
                      scene_hash(header->scene, yaml, header->precision, &stored->hash, error) &&
                      frame_reader_time(reader, contents.records - 1, &stored->records.last_frame,
                                        &(double){0}, error);
    free(yaml);
    frame_reader_close(reader);
    return fits;
}

static bool holds_data(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

/* An unfinished run under the staged names is resumed in place of the file that it was to replace,
 * unless it has a different scene. */
static bool resumes_staged_run(const WispExport *file) {
    const char *staged = file->staged.frames.text;
    return holds_data(staged) &&
           (!holds_data(file->published.frames.text) ||
            read_stored(staged, &file->header, &(Stored){0}, &(WispError){0}));
}

static bool claim(WispExport *file, Stored *stored, WispError *error) {
    const char *path = export_paths(file)->frames.text;
    const int frames = file->header.scene->time.frames;
    return (file->writer = frames_open_for_resume(path, &file->header, error)) &&
           read_stored(path, &file->header, stored, error) &&
           (stored->records.last_frame <= frames ||
            error_set(error, WISP_BAD_INPUT,
                      "%s: it already reaches frame %lld, so time.frames cannot be %d", path,
                      (long long)stored->records.last_frame, frames));
}

static bool resume_at_checkpoint(WispExport *file, const Stored *stored, WispError *error) {
    const Scene *scene = file->header.scene;
    const RunPaths *paths = export_paths(file);
    const WispProgress now = wisp_simulation_progress(file->simulation);
    const int64_t frame = now.frame, begun = frame + scene_is_mid_frame(scene, &now);
    const int64_t last_on_schedule = frame - frame % scene->output.every;
    if (frame >= stored->frames || last_on_schedule > stored->records.last_frame)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: it is of frame %lld, which %s does not reach; without it the run "
                         "starts from frame 0",
                         paths->checkpoint.text, (long long)frame, paths->frames.text);
    if (begun > scene->time.frames)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: it is of frame %lld, so time.frames cannot be %d",
                         paths->checkpoint.text, (long long)begun, scene->time.frames);
    file->stored_hash = stored->hash;
    return frames_resume(file->writer, frame, stored->records, stored->frames, error);
}

static bool open_files(WispExport *file, Stored *stored, WispError *error) {
    return (!resumes_staged_run(file) || export_stage(file, error)) && claim(file, stored, error) &&
           export_may_resume(file, error);
}

static bool resume(WispExport *file, WispEngine *engine, WispSimulation **simulation,
                   WispError *error) {
    Communicator *c = file->communicator;
    const bool has_files = export_has_files(file);
    Stored stored = {0};
    file->was_resumed = true;
    if (!all_ranks_ok(c, !has_files || open_files(file, &stored, error), error))
        return false;
    const char *checkpoint = export_paths(file)->checkpoint.text;
    file->has_checkpoint = communicator_decide(c, has_files && path_exists(checkpoint));
    file->simulation = *simulation =
        file->has_checkpoint ? wisp_checkpoint_read(engine, file->scene, checkpoint, error)
                             : wisp_simulation_create(engine, file->scene, error);
    if (!*simulation)
        return false;
    file->frame = wisp_simulation_progress(*simulation).frame;
    file->record_pending = file->frame % file->header.scene->output.every != 0;
    const bool is_ready =
        (!has_files || resume_at_checkpoint(file, &stored, error)) && export_prepare(file, error);
    if (is_ready && has_files)
        temp_files_remove_stale(file->published.frames.text);
    return all_ranks_ok(c, is_ready, error);
}

static WispExport *start_anew(WispEngine *engine, const WispScene *scene, const char *path,
                              WispExportOptions options, WispSimulation **simulation,
                              WispError *error) {
    options.overwrite = stat(path, &(struct stat){0}) == 0; /* an empty file */
    *simulation = wisp_simulation_create(engine, scene, error);
    return *simulation ? wisp_export_open(*simulation, path, &options, error) : NULL;
}

WispExport *wisp_export_resume(WispEngine *engine, const WispScene *scene, const char *path,
                               const WispExportOptions *options, WispSimulation **simulation,
                               WispError *error) {
    Communicator *c = engine->communicator;
    *simulation = NULL;
    if (!all_ranks_ok(
            c, NOT_NULL(scene, error) && NOT_NULL(path, error) && NOT_NULL(options, error), error))
        return NULL;
    if (!communicator_decide(c, holds_data(path) || holds_data(path_staged(path).text)))
        return start_anew(engine, scene, path, *options, simulation, error);
    WispExport *file = export_new(engine, scene, path, options, error);
    if (!file || resume(file, engine, simulation, error))
        return file;
    export_discard(file);
    return NULL;
}
