/* Writes a program's own fields as a frame file: the wisp_writer calls of wisp.h. */
#include <stdlib.h>

#include "app/api/arguments.h"
#include "app/api/objects.h"
#include "base/clock.h"
#include "base/output_file.h"
#include "io/frames/diagnostics.h"
#include "io/frames/writer.h"

static const double SECONDS_BETWEEN_COMMITS = 1;

struct WispWriter {
    FramesHeader header;
    FrameWriter *file;
    int64_t frames;
    double commit_due;
    double diagnostics[]; /* one row */
};

static bool check_scene(const WispScene *scene, WispError *error) {
    const WispSceneInfo *info = &scene->info;
    return (scene->data.output.every == 1 && !info->exports_particles && info->obstacles == 0 &&
            scene->data.probes.count == 0 && info->fields) ||
           error_set(error, WISP_BAD_INPUT,
                     "wisp_writer_open: the scene must export some field at every frame, and have "
                     "no obstacle, probe or exported particles");
}

WispWriter *wisp_writer_open(const WispScene *scene, WispPrecision precision, const char *path,
                             bool overwrite, WispError *error) {
    if (!NOT_NULL(scene, error) || !NOT_NULL(path, error) || !check_scene(scene, error) ||
        !output_check_not_input(path, scene->info.inputs, error))
        return NULL;
    const int64_t row = diagnostics_width(&scene->data) * (int64_t)sizeof(double);
    WispWriter *w = error_calloc(error, 1, (int64_t)sizeof *w + row);
    if (!w)
        return NULL;
    w->header = (FramesHeader){.scene = &scene->data,
                               .precision = precision,
                               .level = 1,
                               .records = scene->info.records,
                               .version = wisp_version(),
                               .engine = "program",
                               .yaml = scene->info.yaml};
    if ((w->file = frames_create(path, overwrite, &w->header, error)))
        return w;
    free(w);
    return NULL;
}

/* Only the time is known. */
static void set_diagnostics(WispWriter *w) {
    const Scene *scene = w->header.scene;
    const double none = (double)NAN;
    WispDiagnostics d = {scene_frame_time(scene, w->frames), none, none, none, none, none, none,
                         .pressure_iterations = none};
    for (int side = 0; side < 6; side++)
        d.heat_flux[side / 2][side % 2] = none;
    diagnostics_flatten(scene, &d, none, NULL, w->diagnostics);
}

/* The file gets its name once it holds a frame. */
bool wisp_writer_append(WispWriter *writer, const void *fields, size_t bytes, WispError *error) {
    if (!NOT_NULL(writer, error) || !NOT_NULL(fields, error))
        return false;
    int64_t needed = 0;
    FOR_PARTS (part, writer->header.scene)
        needed += layout_bytes(&writer->header, part);
    if ((int64_t)bytes != needed)
        return error_set(error, WISP_BAD_INPUT, "%s: the scene's fields take %lld bytes, not %zu",
                         __func__, (long long)needed, bytes);
    set_diagnostics(writer);
    if (!frames_write_diagnostics(writer->file, writer->diagnostics, 1, error) ||
        !frames_write_record(writer->file, fields, writer->frames++, error))
        return false;
    if (writer->frames > 1 && clock_seconds() < writer->commit_due)
        return true;
    writer->commit_due = clock_seconds() + SECONDS_BETWEEN_COMMITS;
    return frames_commit(writer->file, error) &&
           (writer->frames > 1 || frames_publish(writer->file, error));
}

bool wisp_writer_close(WispWriter *writer, WispError *error) {
    if (!writer)
        return true;
    bool ok = writer->frames == 0 || frames_finish(writer->file, error);
    ok &= frames_close(writer->file, error);
    free(writer);
    return ok;
}
