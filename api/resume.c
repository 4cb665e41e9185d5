/* Taking up a frame file where its checkpoint stands. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/export.h"
#include "io/frame_read.h"
#include "io/scene_compare.h"

/* The file must be of this scene, and hold no frame past the last that is now asked for. */
static bool check_file(const WispExport *file, FrameContents *contents, WispError *error) {
    FrameReader *reader = frame_reader_open(file->path, contents, error);
    char *stored = reader ? frame_reader_scene(reader, error) : NULL;
    int64_t last = 0;
    const bool fits = stored && scene_may_resume(stored, file->header.yaml, file->path, error) &&
                      frame_reader_when(reader, contents->records - 1, &last, &(double){0}, error);
    free(stored);
    frame_reader_close(reader);
    return fits && (last <= file->header.scene->time.frames ||
                    error_set(error, WISP_BAD_INPUT,
                              "%s: it already reaches frame %lld, so time.frames cannot be %d",
                              file->path, (long long)last, file->header.scene->time.frames));
}

/* A last record that is off the schedule goes too, as an unbroken run would not have it. */
static bool go_back(WispExport *file, const FrameContents *contents, WispError *error) {
    const Scene *scene = file->header.scene;
    const int64_t frame = file->frame = wisp_simulation_progress(file->simulation).frame;
    const int64_t records = frame / scene->output.every + 1;
    if (frame >= contents->frames || records > contents->records)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: it is of frame %lld, which %s does not reach; without it the run "
                         "starts from frame 0",
                         file->checkpoint, (long long)frame, file->path);
    if (frame > scene->time.frames)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: it is of frame %lld, so time.frames cannot be %d", file->checkpoint,
                         (long long)frame, scene->time.frames);
    file->recorded = (records - 1) * scene->output.every;
    file->record_owed = file->recorded != frame;
    return frames_prepare(file->writer, error) && export_describe(file, records, error) &&
           frames_rewind(file->writer, records, frame + 1, error);
}

static WispExport *start_over(WispEngine *engine, const WispScene *scene, const char *path,
                              WispExportOptions options, WispSimulation **simulation,
                              WispError *error) {
    *simulation = wisp_simulation_create(engine, scene, error);
    return *simulation ? wisp_export_open(*simulation, path, &options, error) : NULL;
}

WispExport *wisp_export_resume(WispEngine *engine, const WispScene *scene, const char *path,
                               const WispExportOptions *options, WispSimulation **simulation,
                               WispError *error) {
    struct stat status;
    WispExportOptions anew = *options;
    *simulation = NULL;
    anew.overwrite = stat(path, &status) == 0;
    if (!anew.overwrite || status.st_size == 0)
        return start_over(engine, scene, path, anew, simulation, error);
    WispExport *file = export_new(engine, scene, path, options, error);
    if (!file)
        return NULL;
    FrameContents contents;
    const bool fits = (file->writer = frames_claim(path, &file->header, error)) &&
                      check_file(file, &contents, error);
    if (fits && access(file->checkpoint, F_OK) != 0) {
        export_discard(file);
        anew.notes = NULL; /* they are given */
        return start_over(engine, scene, path, anew, simulation, error);
    }
    file->simulation = *simulation =
        fits ? wisp_checkpoint_read(engine, scene, file->checkpoint, error) : NULL;
    if (*simulation && go_back(file, &contents, error) && export_start_worker(file, error))
        return file;
    export_discard(file);
    return NULL;
}
