/* Chooses the frames that go into a frame file, and queues them for the writer thread. */
#include "app/api/export.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "base/clock.h"
#include "io/frames/diagnostics.h"
#include "io/frames/xdmf.h"

enum { BATCH_SLOTS = 2, BATCH_ROWS = 64, DEFAULT_COMPRESSION_LEVEL = 1 };

/* The diagnostics of consecutive frames, a row each. On one rank, a record of the last may follow
 * the rows. */
typedef struct ExportBatch {
    int count;
    bool has_record;
    int64_t frame;
    double rows[];
} ExportBatch;

static char *record_of(const WispExport *file, ExportBatch *batch) {
    return (char *)(batch->rows + (int64_t)BATCH_ROWS * file->row_width);
}

/* The XDMF file grows with the run, so rewrites are spaced out to take at most 1% of the time. */
static bool update_xdmf(WispExport *file, WispError *error) {
    const double started = clock_seconds();
    const Records now = frames_records(file->writer);
    if (!file->has_xdmf || file->is_staged ||
        (now.count == file->xdmf_records.count && now.last_frame == file->xdmf_records.last_frame))
        return true;
    if (!xdmf_write(file->xdmf.text, file->published.frames.text, file->header.scene,
                    file->header.precision, now.count, now.last_frame, error))
        return false;
    file->xdmf_records = now;
    file->xdmf_due = clock_seconds() + fmax(1, 100 * (clock_seconds() - started));
    return true;
}

/* A commit waits for the disk and touches every series, so fast frames share one. Commits take at
 * most a tenth of the time, and come from 0.1 to 30 seconds apart. */
static bool commit(WispExport *file, WispError *error) {
    const double started = clock_seconds();
    const bool committed = frames_commit(file->writer, error);
    const double now = clock_seconds();
    file->commit_due = now + fmin(fmax(9 * (now - started), 0.1), 30);
    return committed;
}

/* Runs on the worker thread. `slot` is NULL when the alarm for a delayed commit has gone off. */
static bool write_batch(void *owner, void *slot, WispError *error) {
    WispExport *file = owner;
    ExportBatch *batch = slot;
    if (batch && !frames_write_diagnostics(file->writer, batch->rows, batch->count, error))
        return false;
    if (batch && batch->has_record &&
        !frames_write_record(file->writer, record_of(file, batch), batch->frame, error))
        return false;
    const bool waits = batch && clock_seconds() < file->commit_due;
    worker_set_alarm(file->worker, waits ? file->commit_due : (double)INFINITY);
    return waits ||
           (commit(file, error) && (clock_seconds() < file->xdmf_due || update_xdmf(file, error)));
}

bool export_prepare(WispExport *file, WispError *error) {
    int64_t bytes = (int64_t)(sizeof(ExportBatch) + sizeof(double) * BATCH_ROWS * file->row_width);
    FOR_PARTS (part, file->header.scene)
        bytes += file->communicator ? 0 : layout_bytes(&file->header, part);
    if (file->communicator &&
        !(file->distributed = distributed_record_new(file->simulation, &file->header, error)))
        return false;
    return !export_has_files(file) ||
           (file->worker = worker_start(BATCH_SLOTS, bytes, write_batch, file, error));
}

static bool open_batch(WispExport *file, WispError *error) {
    if (!file->batch && (file->batch = worker_slot(file->worker, error)))
        *file->batch = (ExportBatch){0};
    return file->batch != NULL;
}

static void submit_batch(WispExport *file) {
    if (file->batch)
        worker_submit(file->worker);
    file->batch = NULL;
}

/* Takes the writer over from the worker, and gives it the open batch's rows. */
static bool borrow_writer(WispExport *file, WispError *error) {
    if (!open_batch(file, error) || !worker_drain(file->worker, error))
        return false;
    const int count = file->batch->count;
    file->batch->count = 0;
    return frames_write_diagnostics(file->writer, file->batch->rows, count, error);
}

/* MPI belongs to this thread, so it writes the record. The worker commits it. */
static bool take_distributed_record(WispExport *file, WispError *error) {
    const bool ok = all_ranks_ok(file->communicator,
                                 !export_has_files(file) || borrow_writer(file, error), error) &&
                    distributed_record_write(file->distributed, file->writer, file->frame, error);
    submit_batch(file);
    return ok;
}

static bool take_record(WispExport *file, WispError *error) {
    if (file->communicator)
        return take_distributed_record(file, error);
    if (!open_batch(file, error))
        return false;
    char *to = record_of(file, file->batch);
    FOR_PARTS (part, file->header.scene) {
        const size_t bytes = (size_t)layout_bytes(&file->header, part);
        if (!(part != PARTICLES_PART ? wisp_output_read(file->simulation, part, to, bytes, error)
                                     : wisp_particles_read(file->simulation, to, bytes, error)))
            return false;
        to += bytes;
    }
    file->batch->has_record = true;
    file->batch->frame = file->frame;
    submit_batch(file);
    return true;
}

static bool is_owner(const WispExport *file, WispError *error) {
    return getpid() == file->owner ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: the parent of this forked process is writing this file",
                     file->published.frames.text);
}

static bool add_row(WispExport *file, const WispDiagnostics *diagnostics, double divergence_rate,
                    WispError *error) {
    if (!open_batch(file, error))
        return false;
    ExportBatch *batch = file->batch;
    diagnostics_flatten(file->header.scene, diagnostics, divergence_rate,
                        file->simulation->measure_values,
                        batch->rows + (int64_t)batch->count++ * file->row_width);
    return true;
}

bool wisp_export_frame(WispExport *file, WispError *error) {
    if (!is_owner(file, error))
        return false;
    const Scene *scene = file->header.scene;
    const int64_t frame = wisp_simulation_progress(file->simulation).frame;
    if (frame != file->frame + 1)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_export_frame: frame %lld does not follow frame %lld; call it once "
                         "after each advance",
                         (long long)frame, (long long)file->frame);
    WispDiagnostics diagnostics;
    file->record_pending = false;
    if (!wisp_simulation_diagnose(file->simulation, &diagnostics, error))
        return false;
    const double rate = wisp_simulation_divergence_rate(file->simulation);
    if (!all_ranks_ok(file->communicator,
                      !export_has_files(file) || add_row(file, &diagnostics, rate, error), error))
        return false;
    file->frame = frame;
    file->record_pending = frame % scene->output.every != 0;
    if (file->record_pending && file->batch && file->batch->count == BATCH_ROWS)
        submit_batch(file);
    return file->record_pending || take_record(file, error);
}

static bool check_arguments(const char *path, const WispExportOptions *options, WispError *error) {
    if (!check_not_null("an export", "path", path, error) ||
        !check_not_null("an export", "options", options, error))
        return false;
    if (options->compression < WISP_USUAL_COMPRESSION || options->compression > 9)
        error_set(error, WISP_BAD_INPUT, "the level of compression runs from 0 to 9");
    else if (strlen(path) >= PATH_MAX)
        error_set(error, WISP_BAD_INPUT, "%.200s…: this path is too long", path);
    return error->status == WISP_OK;
}

WispExport *export_new(const WispEngine *engine, const WispScene *scene, const char *path,
                       const WispExportOptions *options, WispError *error) {
    WispExport *file =
        check_arguments(path, options, error) ? error_calloc(error, 1, sizeof *file) : NULL;
    if (!all_ranks_ok(engine->communicator, file != NULL, error) || !file) {
        free(file);
        return NULL;
    }
    file->communicator = engine->communicator;
    export_name_files(file, path);
    file->scene = scene;
    file->owner = getpid();
    file->old_file_lock = -1;
    file->row_width = diagnostics_width(&scene->data);
    file->header = (FramesHeader){.scene = &scene->data,
                                  .threads = engine->host_threads,
                                  .precision = engine->info.precision,
                                  .level = options->compression,
                                  .records = scene->info.records,
                                  .version = wisp_version(),
                                  .engine = engine->info.name,
                                  .yaml = scene->info.yaml};
    file->frame = file->statistics_frame = -1;
    WispError why = {0};
    file->has_xdmf = xdmf_can_name(path, &why);
    if (!file->has_xdmf && options->notes)
        text_append(options->notes->text, sizeof options->notes->text, "%s\n", why.message);
    return file;
}

static bool create_file(WispExport *file, bool overwrite, WispError *error) {
    if (!export_may_start(file, overwrite, error) ||
        (access(file->published.frames.text, F_OK) == 0 && !export_stage(file, error)))
        return false;
    file->writer = frames_create(export_paths(file)->frames.text, overwrite, &file->header, error);
    file->commit_due = (double)INFINITY;
    return file->writer != NULL;
}

static bool publish(WispExport *file, WispError *error) {
    return worker_drain(file->worker, error) && commit(file, error) &&
           export_clear_names(file, error) && frames_publish(file->writer, error) &&
           update_xdmf(file, error);
}

/* The file gets its name only once it holds frame 0. */
static bool start(WispExport *file, bool overwrite, WispError *error) {
    const bool is_ready = (!export_has_files(file) || create_file(file, overwrite, error)) &&
                          export_prepare(file, error);
    return all_ranks_ok(file->communicator, is_ready, error) && wisp_export_frame(file, error) &&
           all_ranks_ok(file->communicator, !export_has_files(file) || publish(file, error), error);
}

WispExport *wisp_export_open(WispSimulation *simulation, const char *path,
                             const WispExportOptions *options, WispError *error) {
    WispExport *file = export_new(simulation->engine, simulation->scene, path, options, error);
    if (!file)
        return NULL;
    file->simulation = simulation;
    file->header.level = file->header.level < 0 ? DEFAULT_COMPRESSION_LEVEL : file->header.level;
    if (start(file, options->overwrite, error))
        return file;
    export_discard(file);
    return NULL;
}

static bool drain(WispExport *file, WispError *error) {
    submit_batch(file);
    return worker_drain(file->worker, error);
}

/* Whether the simulation has those of the file's last frame, and the file has not. */
static bool lacks_statistics(const WispExport *file) {
    const Scene *scene = file->header.scene;
    return scene_statistics(scene) && file->statistics_frame != file->frame &&
           wisp_simulation_progress(file->simulation).time == scene_frame_time(scene, file->frame);
}

/* A run that has yet to catch up with the file's records leaves the file's statistics too. */
static bool take_statistics(WispExport *file, WispError *error) {
    Communicator *c = file->communicator;
    if (!lacks_statistics(file))
        return true;
    const bool has_files = export_has_files(file);
    if (!all_ranks_ok(c, !has_files || (drain(file, error) && commit(file, error)), error))
        return false;
    if (communicator_decide(c, has_files && frames_records(file->writer).last_frame > file->frame))
        return true;
    file->statistics_frame = file->frame;
    return export_statistics(file, error);
}

static bool is_complete(const WispExport *file) {
    return file->frame >= file->header.scene->time.frames;
}

static bool adopt_checkpoint(WispExport *file, WispError *error) {
    file->has_checkpoint = true;
    return (!file->is_staged || !is_complete(file) || export_unstage(file, error)) &&
           update_xdmf(file, error);
}

/* If a resumed run has diverged from the records that the file still holds past the old checkpoint,
 * the old checkpoint is kept. */
bool wisp_export_checkpoint(WispExport *file, WispError *error) {
    if (wisp_simulation_progress(file->simulation).frame != file->frame)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_export_checkpoint: call wisp_export_frame after the last advance");
    Communicator *c = file->communicator;
    const bool has_files = export_has_files(file);
    if (!is_owner(file, error) || !take_statistics(file, error) ||
        !all_ranks_ok(c, !has_files || (drain(file, error) && commit(file, error)), error))
        return false;
    return communicator_decide(c, has_files && frames_has_diverged(file->writer)) ||
           (wisp_checkpoint_write(file->simulation, export_paths(file)->checkpoint.text, error) &&
            all_ranks_ok(c, !has_files || adopt_checkpoint(file, error), error));
}

static bool has_failed(WispSimulation *simulation) {
    return !wisp_simulation_diagnose(simulation, &(WispDiagnostics){0}, &(WispError){0});
}

/* A simulation that has advanced no longer holds the pending frame. */
static bool holds_pending_record(const WispExport *file) {
    const double time = scene_frame_time(file->header.scene, file->frame);
    return file->record_pending && wisp_simulation_progress(file->simulation).time == time;
}

static bool check_caught_up(const WispExport *file, WispError *error) {
    return !frames_has_diverged(file->writer) ||
           error_set(error, WISP_FAILED,
                     "%s: it keeps its records up to frame %lld, since this run differs from them "
                     "and ended before that frame; --resume goes on from the same checkpoint",
                     file->published.frames.text,
                     (long long)frames_records(file->writer).last_frame);
}

void export_discard(WispExport *file) {
    worker_stop(file->worker, &(WispError){0});
    frames_close(file->writer, &(WispError){0});
    output_close(file->old_file_lock);
    distributed_record_free(file->distributed);
    free(file);
}

/* A staged run that has failed is kept only if it has a checkpoint to be resumed from. */
static bool close_files(WispExport *file, bool ok, bool run_has_failed, WispError *error) {
    ok &= drain(file, error) && frames_finish(file->writer, error) && check_caught_up(file, error);
    if (file->is_staged && ok && !run_has_failed && (is_complete(file) || !file->must_be_complete))
        ok = export_unstage(file, error);
    else if (file->is_staged && !file->has_checkpoint && !file->was_resumed &&
             (!ok || run_has_failed))
        unlink(file->staged.frames.text);
    ok = ok && update_xdmf(file, error);
    ok &= frames_close(file->writer, error);
    file->writer = NULL;
    return ok;
}

bool wisp_export_close(WispExport *file, WispError *error) {
    if (!file || getpid() != file->owner)
        return true;
    Communicator *c = file->communicator;
    const bool came_with_failure = !communicator_agree(c, error);
    const bool is_pending = holds_pending_record(file);
    const bool owes_statistics = lacks_statistics(file);
    const bool has_blown_up =
        communicator_decide(c, is_pending || owes_statistics || file->is_staged) &&
        has_failed(file->simulation);
    WispError failure = {0};
    bool ok = !is_pending || has_blown_up || take_record(file, &failure);
    if (ok && owes_statistics && !has_blown_up)
        ok = take_statistics(file, &failure);
    if (export_has_files(file))
        ok = close_files(file, ok, came_with_failure || has_blown_up, &failure);
    export_discard(file);
    ok = all_ranks_ok(c, ok, &failure);
    error_pass(error, &failure);
    return ok;
}
