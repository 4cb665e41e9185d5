/* Which frames of a simulation go into its frame file. */
#include <stdlib.h>

#include "api/objects.h"
#include "io/frames.h"
#include "io/scene_keys.h"

struct WispExport {
    WispSimulation *simulation;
    FrameWriter *writer;
    void *buffer;     /* for the largest part of a record */
    int64_t frame;    /* the last one whose diagnostics are written */
    bool record_owed; /* that frame is sound, and has no record */
};

static bool is_wanted(const WispSimulation *simulation, WispField field) {
    return simulation->scene->data.output.fields >> field & 1;
}

static bool write_record(WispExport *file, WispError *error) {
    WispSimulation *simulation = file->simulation;
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        if (is_wanted(simulation, field) &&
            (!wisp_field_read(simulation, field, file->buffer, wisp_field_bytes(simulation, field),
                              error) ||
             !frames_put_field(file->writer, field, file->buffer, error)))
            return false;
    if (output_has_particles(&simulation->scene->data) &&
        (!wisp_particles_read(simulation, file->buffer, wisp_particles_bytes(simulation), error) ||
         !frames_put_particles(file->writer, file->buffer, error)))
        return false;
    return frames_commit(file->writer, wisp_simulation_progress(simulation).time, error);
}

static bool write_frame(WispExport *file, bool record, WispError *error) {
    WispDiagnostics diagnostics;
    file->record_owed = false;
    if (!wisp_simulation_diagnose(file->simulation, &diagnostics, error) ||
        !frames_put_diagnostics(file->writer, &diagnostics, error))
        return false;
    file->frame = wisp_simulation_progress(file->simulation).frame;
    file->record_owed = !record;
    return !record || write_record(file, error);
}

bool wisp_export_frame(WispExport *file, WispError *error) {
    const int64_t frame = wisp_simulation_progress(file->simulation).frame;
    if (frame != file->frame + 1)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_export_frame: frame %lld does not follow frame %lld; call it once "
                         "after each advance",
                         (long long)frame, (long long)file->frame);
    return write_frame(file, frame % file->simulation->scene->data.output.every == 0, error);
}

static size_t largest_part(const WispSimulation *simulation) {
    size_t most =
        output_has_particles(&simulation->scene->data) ? wisp_particles_bytes(simulation) : 0;
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        if (is_wanted(simulation, field) && wisp_field_bytes(simulation, field) > most)
            most = wisp_field_bytes(simulation, field);
    return most;
}

WispExport *wisp_export_open(WispSimulation *simulation, const char *path, bool overwrite,
                             WispError *error) {
    const WispScene *scene = simulation->scene;
    const FramesHeader header = {.scene = &scene->data,
                                 .precision = simulation->engine->info.precision,
                                 .records = scene->info.records,
                                 .version = wisp_version(),
                                 .engine = simulation->engine->info.name,
                                 .yaml = scene->info.yaml};
    WispExport *file = error_calloc(error, 1, sizeof *file);
    if (!file)
        return NULL;
    file->simulation = simulation;
    file->buffer = error_calloc(error, (int64_t)largest_part(simulation), 1);
    file->writer = file->buffer ? frames_create(path, overwrite, &header, error) : NULL;
    if (file->writer && write_frame(file, true, error))
        return file;
    wisp_export_close(file, error);
    return NULL;
}

/* A simulation that has blown up or moved on no longer holds the frame that is owed. */
static bool still_holds_frame(const WispExport *file) {
    WispDiagnostics diagnostics;
    return wisp_simulation_progress(file->simulation).frame == file->frame &&
           wisp_simulation_diagnose(file->simulation, &diagnostics, &(WispError){0});
}

bool wisp_export_close(WispExport *file, WispError *error) {
    if (!file)
        return true;
    bool whole = !file->record_owed || !still_holds_frame(file) || write_record(file, error);
    if (file->writer)
        whole &= frames_close(file->writer, error);
    free(file->buffer);
    free(file);
    return whole;
}
