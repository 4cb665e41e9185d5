/* Which frames of a simulation go into its frame file, and the queue on their way there. */
#include "api/export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/frame_diagnostics.h"
#include "io/xdmf.h"

enum { PARCELS = 2, PARCEL_ROWS = 64, USUAL_LEVEL = 1 };

/* The diagnostics of some frames, and perhaps a record of the last, which follows the rows. */
typedef struct Parcel {
    int count;
    bool has_record;
    int64_t frame;
    double time;
    double rows[];
} Parcel;

static char *record_of(const WispExport *file, Parcel *parcel) {
    return (char *)(parcel->rows + (int64_t)PARCEL_ROWS * diagnostics_width(file->header.scene));
}

/* It grows with the run, so it is written ever more seldom. */
bool export_describe(WispExport *file, int64_t records, WispError *error) {
    const double started = clock_seconds();
    const bool written =
        !file->has_xdmf || xdmf_write(file->xdmf, file->path, file->header.scene,
                                      file->header.precision, records, file->recorded, error);
    file->xdmf_due = clock_seconds() + fmax(1, 100 * (clock_seconds() - started));
    return written;
}

static bool write_parcel(void *owner, void *slot, WispError *error) {
    WispExport *file = owner;
    Parcel *parcel = slot;
    if (!frames_put_diagnostics(file->writer, parcel->rows, parcel->count, error))
        return false;
    if (!parcel->has_record)
        return frames_flush(file->writer, error);
    if (!frames_put_record(file->writer, record_of(file, parcel), parcel->time, error))
        return false;
    file->recorded = parcel->frame;
    return clock_seconds() < file->xdmf_due ||
           export_describe(file, frames_records(file->writer), error);
}

bool export_start_worker(WispExport *file, WispError *error) {
    int64_t bytes = (int64_t)(sizeof(Parcel) +
                              sizeof(double) * PARCEL_ROWS * diagnostics_width(file->header.scene));
    FOR_PARTS (part, file->header.scene)
        bytes += layout_bytes(&file->header, part);
    file->worker = worker_start(PARCELS, bytes, write_parcel, file, error);
    return file->worker != NULL;
}

static bool open_parcel(WispExport *file, WispError *error) {
    if (!file->parcel && (file->parcel = worker_slot(file->worker, error)))
        *file->parcel = (Parcel){0};
    return file->parcel != NULL;
}

static void send_parcel(WispExport *file) {
    if (file->parcel)
        worker_submit(file->worker);
    file->parcel = NULL;
}

static bool take_record(WispExport *file, WispError *error) {
    if (!open_parcel(file, error))
        return false;
    char *to = record_of(file, file->parcel);
    FOR_PARTS (part, file->header.scene) {
        const size_t bytes = (size_t)layout_bytes(&file->header, part);
        if (!(part < WISP_FIELD_COUNT ? wisp_field_read(file->simulation, part, to, bytes, error)
                                      : wisp_particles_read(file->simulation, to, bytes, error)))
            return false;
        to += bytes;
    }
    file->parcel->has_record = true;
    file->parcel->frame = file->frame;
    file->parcel->time = wisp_simulation_progress(file->simulation).time;
    send_parcel(file);
    return true;
}

bool wisp_export_frame(WispExport *file, WispError *error) {
    const Scene *scene = file->header.scene;
    const int64_t frame = wisp_simulation_progress(file->simulation).frame;
    if (frame != file->frame + 1)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_export_frame: frame %lld does not follow frame %lld; call it once "
                         "after each advance",
                         (long long)frame, (long long)file->frame);
    WispDiagnostics diagnostics;
    file->record_owed = false;
    if (!wisp_simulation_diagnose(file->simulation, &diagnostics, error) ||
        !open_parcel(file, error))
        return false;
    Parcel *parcel = file->parcel;
    diagnostics_flatten(scene, &diagnostics,
                        parcel->rows + (int64_t)parcel->count++ * diagnostics_width(scene));
    file->frame = frame;
    file->record_owed = frame % scene->output.every != 0;
    if (file->record_owed && parcel->count == PARCEL_ROWS)
        send_parcel(file);
    return file->record_owed || take_record(file, error);
}

/* Both out.h5 and out.vtkhdf have out.xdmf and out.checkpoint.h5. */
static void name_side_files(WispExport *file) {
    const char *path = file->path;
    const int stem =
        (int)(frames_has_extension(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path));
    text_format(file->xdmf, sizeof file->xdmf, "%.*s.xdmf", stem, path);
    text_format(file->checkpoint, sizeof file->checkpoint, "%.*s.checkpoint.h5", stem, path);
}

WispExport *export_new(const WispEngine *engine, const WispScene *scene, const char *path,
                       const WispExportOptions *options, WispError *error) {
    if (options->compression < WISP_USUAL_COMPRESSION || options->compression > 9)
        error_set(error, WISP_BAD_INPUT, "the level of compression runs from 0 to 9");
    else if (strlen(path) >= PATH_MAX)
        error_set(error, WISP_BAD_INPUT, "%.200s…: this path is too long", path);
    WispExport *file = error->status == WISP_OK ? error_calloc(error, 1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    text_format(file->path, sizeof file->path, "%s", path);
    name_side_files(file);
    file->header = (FramesHeader){.scene = &scene->data,
                                  .precision = engine->info.precision,
                                  .level = options->compression,
                                  .records = scene->info.records,
                                  .version = wisp_version(),
                                  .engine = engine->info.name,
                                  .yaml = scene->info.yaml};
    file->frame = -1;
    file->xdmf_due = (double)INFINITY;
    WispError why = {0};
    file->has_xdmf = xdmf_can_name(path, &why);
    if (!file->has_xdmf && options->notes)
        text_append(options->notes->text, sizeof options->notes->text, "%s\n", why.message);
    return file;
}

static bool may_write(const char *side_file, bool overwrite, WispError *error) {
    return overwrite || access(side_file, F_OK) != 0 ||
           error_set(error, WISP_BAD_INPUT, "%s: this file exists; --overwrite replaces it",
                     side_file);
}

/* An older checkpoint goes first, so that it never lies beside a file that is not its own. */
static bool publish(WispExport *file, WispError *error) {
    if (unlink(file->checkpoint) != 0 && errno != ENOENT)
        return error_set(error, WISP_BAD_INPUT, "%s: cannot replace it: %s", file->checkpoint,
                         strerror(errno));
    return frames_publish(file->writer, error) && export_describe(file, 1, error);
}

WispExport *wisp_export_open(WispSimulation *simulation, const char *path,
                             const WispExportOptions *options, WispError *error) {
    WispExport *file = export_new(simulation->engine, simulation->scene, path, options, error);
    if (!file)
        return NULL;
    file->simulation = simulation;
    file->header.level = file->header.level < 0 ? USUAL_LEVEL : file->header.level;
    if ((file->writer = frames_create(path, options->overwrite, &file->header, error)) &&
        may_write(file->checkpoint, options->overwrite, error) &&
        may_write(file->xdmf, options->overwrite, error) && export_start_worker(file, error) &&
        wisp_export_frame(file, error) && worker_drain(file->worker, error) && publish(file, error))
        return file;
    export_discard(file);
    return NULL;
}

static bool settle(WispExport *file, WispError *error) {
    send_parcel(file);
    return worker_drain(file->worker, error) && frames_sync(file->writer, error) &&
           export_describe(file, frames_records(file->writer), error);
}

bool wisp_export_checkpoint(WispExport *file, WispError *error) {
    if (wisp_simulation_progress(file->simulation).frame != file->frame)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_export_checkpoint: call wisp_export_frame after the last advance");
    return settle(file, error) && wisp_checkpoint_write(file->simulation, file->checkpoint, error);
}

/* A simulation that has blown up or moved on no longer holds the frame that is owed. */
static bool still_holds_frame(const WispExport *file) {
    WispDiagnostics diagnostics;
    return wisp_simulation_progress(file->simulation).frame == file->frame &&
           wisp_simulation_diagnose(file->simulation, &diagnostics, &(WispError){0});
}

void export_discard(WispExport *file) {
    worker_stop(file->worker, &(WispError){0});
    frames_close(file->writer, &(WispError){0});
    free(file);
}

bool wisp_export_close(WispExport *file, WispError *error) {
    if (!file)
        return true;
    bool whole = !file->record_owed || !still_holds_frame(file) || take_record(file, error);
    whole &= settle(file, error);
    whole &= frames_close(file->writer, error);
    file->writer = NULL;
    export_discard(file);
    return whole;
}
