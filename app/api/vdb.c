/* Chooses the frames that become OpenVDB files, and queues them for the writer thread. On several
 * ranks only rank 0 touches the files, and it writes each at once. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/distributed_vdb.h"
#include "app/api/export.h"
#include "app/api/frames.h"
#include "base/sequence_output.h"
#include "base/temp_file.h"
#include "base/text.h"
#include "io/checkpoint/scene_hash.h"
#include "io/vdb/plan.h"

struct WispVdb {
    SequenceOutput series;
    pid_t owner;
    bool overwrite;
    Communicator *communicator; /* NULL on one rank */
    bool was_resumed, has_started;
    bool was_drained; /* a checkpoint needs these files, so a staged series is kept */
    int64_t frame;    /* the last frame that got a file */
    uint64_t scene_hash;
    Worker *worker; /* started at the first frame, when the precision is known */
    WispPrecision precision;
    VdbPlan plan;
};

typedef struct {
    VdbFrame frame;
    void *fields[FIELD_NUMBERS];
    double values[]; /* of each field in turn */
} Slot;

static bool plan(const WispScene *scene, const char *pattern, SequenceOutput *series,
                 WispError *error) {
    if (!check_not_null("OpenVDB files", "scene", scene, error) ||
        !check_not_null("OpenVDB files", "pattern", pattern, error))
        return false;
    *series = (SequenceOutput){.planned = {0, scene->info.frames, scene->data.output.every}};
    return file_sequence_parse(pattern, &series->names, error) &&
           (series->names.has_placeholder ||
            error_set(error, WISP_BAD_INPUT,
                      "%s: each frame is a file, so the name needs a place for its number, as in "
                      "f_%%04d.vdb",
                      pattern));
}

/* Collective. It fails unless every rank is `ok`. */
static WispVdb *new_files(Communicator *c, bool ok, const WispScene *scene,
                          const SequenceOutput *series, bool overwrite, WispError *error) {
    WispVdb *files = ok ? error_calloc(error, 1, sizeof *files) : NULL;
    if (!all_ranks_ok(c, files != NULL, error) || !files) {
        free(files);
        return NULL;
    }
    *files = (WispVdb){*series, getpid(), overwrite, c, .frame = -1};
    vdb_plan_start(&files->plan, &scene->data, ~(uint64_t)0);
    return files;
}

static WispVdb *open_files(Communicator *c, const WispScene *scene, const char *pattern,
                           bool overwrite, WispError *error) {
    SequenceOutput series;
    const bool ok = plan(scene, pattern, &series, error) &&
                    (communicator_rank(c) > 0 ||
                     sequence_output_check(&series, overwrite, scene->info.inputs, error));
    return new_files(c, ok, scene, &series, overwrite, error);
}

WispVdb *wisp_vdb_open(const WispScene *scene, const char *pattern, bool overwrite,
                       WispError *error) {
    return open_files(NULL, scene, pattern, overwrite, error);
}

WispVdb *wisp_vdb_open_on(const WispEngine *engine, const WispScene *scene, const char *pattern,
                          bool overwrite, WispError *error) {
    return NOT_NULL(engine, error)
               ? open_files(engine->communicator, scene, pattern, overwrite, error)
               : NULL;
}

typedef struct {
    const WispExport *frames;
    uint64_t scene_hash;
} ResumedRun;

static bool is_own_hash(const ResumedRun *run, uint64_t hash) {
    return hash == run->scene_hash || hash == run->frames->stored_hash;
}

/* Checks that an existing file was written by this run. One without a scene hash passes only at the
 * checkpoint's own frame, or if the run was killed after the checkpoint. */
static bool check_own(const char *path, int64_t frame, const void *data, WispError *error) {
    const ResumedRun *run = data;
    VdbOrigin file;
    if (frame < run->frames->frame)
        return true;
    if (vdb_read_origin(path, &file) &&
        (file.scene_hash
             ? is_own_hash(run, file.scene_hash)
             : frame == run->frames->frame || frames_was_left_open(run->frames->writer)))
        return true;
    return error_set(error, WISP_BAD_INPUT,
                     "%s: this file is not this run's; move it away, or choose other names", path);
}

static bool was_staged(SequenceOutput series, const ResumedRun *run) {
    series.is_staged = true;
    VdbOrigin file;
    return vdb_read_origin(sequence_output_path(&series, 0).text, &file) &&
           is_own_hash(run, file.scene_hash);
}

static bool check_resumed(const WispExport *file, SequenceOutput *series, WispError *error) {
    const WispScene *scene = file->scene;
    ResumedRun run = {.frames = file};
    if (!sequence_output_check(series, true, scene->info.inputs, error) ||
        !scene_hash(&scene->data, scene->info.yaml, file->header.precision, &run.scene_hash, error))
        return false;
    series->is_staged = was_staged(*series, &run);
    return series->is_staged ||
           file_sequence_for_each(&series->names, series->planned, check_own, &run, error);
}

WispVdb *wisp_vdb_resume(const WispExport *file, const char *pattern, WispError *error) {
    SequenceOutput series;
    const bool ok = plan(file->scene, pattern, &series, error) &&
                    (!export_has_files(file) || check_resumed(file, &series, error));
    WispVdb *files = new_files(file->communicator, ok, file->scene, &series, true, error);
    if (files)
        files->was_resumed = true;
    return files;
}

WispVdb *wisp_vdb_open_frames(WispFrames *frames, int64_t first, int64_t last, const char *pattern,
                              bool overwrite, WispError *error) {
    WispScene *scene = NOT_NULL(frames, error) ? wisp_frames_scene(frames, NULL, 0, error) : NULL;
    SequenceOutput series;
    NumberRange *planned = &series.planned;
    bool ok = scene && plan(scene, pattern, &series, error);
    planned->every = 1; /* a run that was resumed has records at any frame */
    ok = ok && wisp_frames_when(frames, first, &planned->first, &(double){0}, error) &&
         wisp_frames_when(frames, last, &planned->last, &(double){0}, error) &&
         sequence_output_check(&series, overwrite, scene->info.inputs, error);
    WispVdb *files = new_files(NULL, ok, scene, &series, overwrite, error);
    if (files)
        vdb_plan_start(&files->plan, &scene->data, frames->file.contents.fields);
    wisp_scene_free(scene);
    return files;
}

bool wisp_vdb_configure(WispVdb *files, const WispVdbOptions *options, WispError *error) {
    if (!NOT_NULL(files, error) || !NOT_NULL(options, error))
        return false;
    if (files->has_started || files->frame >= 0 || (options->clips && !(options->clip >= 0)))
        return error_set(error, WISP_BAD_INPUT,
                         "%s: it must come before the first frame, and `clip` must be 0 or more",
                         __func__);
    VdbPlan chosen = files->plan;
    if (!vdb_plan_choose(&chosen, options->fields, options->clips ? options->clip : (double)NAN,
                         options->half, options->z_up, error))
        return false;
    files->plan = chosen;
    return true;
}

static bool write_slot(void *owner, void *data, WispError *error) {
    const WispVdb *files = owner;
    Slot *slot = data;
    vdb_plan_fill(&files->plan, slot->fields, files->precision, &slot->frame);
    return vdb_plan_apply(&files->plan, slot->fields, field_count(&files->plan.grid, WISP_DENSITY),
                          files->precision, error) &&
           vdb_write(sequence_output_path(&files->series, slot->frame.frame).text, files->overwrite,
                     &slot->frame, error);
}

static bool check_same_axes(const WispVdb *files, WispError *error) {
    const SequencePath first = sequence_output_path(&files->series, 0);
    VdbOrigin file;
    return !vdb_read_origin(first.text, &file) ||
           file.is_z_up == files->plan.grids[WISP_DENSITY].is_z_up ||
           error_set(error, WISP_BAD_INPUT, "%s: this series has %c up, so resume it with --up %c",
                     first.text, file.is_z_up ? 'z' : 'y', file.is_z_up ? 'z' : 'y');
}

static bool start(WispVdb *files, const WispSimulation *simulation, WispError *error) {
    if (files->has_started || communicator_rank(files->communicator) > 0)
        return true;
    const WispScene *scene = simulation->scene;
    if (files->was_resumed && !check_same_axes(files, error))
        return false;
    if (files->was_resumed)
        temp_files_remove_stale(sequence_output_path(&files->series, 0).text);
    else
        sequence_output_start(&files->series, files->overwrite);
    files->has_started = scene_hash(&scene->data, scene->info.yaml,
                                    simulation->engine->info.precision, &files->scene_hash, error);
    return files->has_started;
}

static bool refuse_simulation(WispError *error) {
    return error_set(error, WISP_BAD_INPUT, "wisp_vdb_frame: these files are another simulation's");
}

static size_t bytes_of(const WispVdb *files, WispField field) {
    return (size_t)(field_count(&files->plan.grid, field == VDB_COLOR ? WISP_VELOCITY : field) *
                    precision_bytes(files->precision));
}

/* One slot is enough for a file to be written while the next frame is made. */
static Slot *await_slot(WispVdb *files, const WispGrid *grid, WispPrecision precision,
                        WispError *error) {
    if (!files->worker) {
        size_t bytes = sizeof(Slot);
        files->precision = precision;
        FOR_FIELDS_IN (field, files->plan.needed)
            bytes += bytes_of(files, field);
        files->worker = worker_start(1, (int64_t)bytes, write_slot, files, error);
    }
    const bool is_own = precision == files->precision &&
                        memcmp(grid->cells, files->plan.grid.cells, sizeof grid->cells) == 0;
    Slot *slot = files->worker && (is_own || refuse_simulation(error))
                     ? worker_slot(files->worker, error)
                     : NULL;
    size_t used = 0;
    FOR_FIELDS_IN (field, slot ? files->plan.needed : 0) {
        slot->fields[field] = (char *)slot->values + used;
        used += bytes_of(files, field);
    }
    return slot;
}

/* With no grids yet. */
static VdbFrame frame_of(const WispVdb *files, int64_t frame, double time) {
    return (VdbFrame){frame, time, .version = wisp_version(), .scene_hash = files->scene_hash};
}

static uint64_t fields_to_read(const WispVdb *files) {
    return files->plan.needed & ~((uint64_t)1 << VDB_COLOR);
}

static bool write_frame(WispVdb *files, WispSimulation *simulation, WispError *error) {
    const WispProgress now = wisp_simulation_progress(simulation);
    const VdbFrame frame = frame_of(files, now.frame, now.time);
    if (files->communicator)
        return distributed_vdb_write(simulation,
                                     sequence_output_path(&files->series, now.frame).text,
                                     files->overwrite, &files->plan, frame, error);
    Slot *slot = await_slot(files, &simulation->scene->info.output_grid,
                            simulation->engine->info.precision, error);
    if (!slot)
        return false;
    slot->frame = frame;
    FOR_FIELDS_IN (field, fields_to_read(files))
        if (!wisp_output_read(simulation, field, slot->fields[field], bytes_of(files, field),
                              error))
            return false;
    worker_submit(files->worker);
    return true;
}

static bool is_owner(const WispVdb *files, WispError *error) {
    return getpid() == files->owner ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: the parent of this forked process is writing these files",
                     sequence_output_path(&files->series, 0).text);
}

bool wisp_vdb_frame(WispVdb *files, WispSimulation *simulation, bool is_last, WispError *error) {
    const WispProgress now = wisp_simulation_progress(simulation);
    const int64_t frame = now.frame;
    Communicator *c = files->communicator;
    if (!is_owner(files, error))
        return false;
    if (simulation->engine->communicator != c)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_vdb_frame: on several ranks, open the files with wisp_vdb_open_on "
                         "and the simulation's engine");
    if (scene_is_mid_frame(&simulation->scene->data, &now) || frame == files->frame ||
        (!communicator_decide(c, is_last) && frame % files->series.planned.every != 0))
        return true;
    WispDiagnostics diagnostics; /* taking them fails if the frame blew up */
    if (!wisp_simulation_diagnose(simulation, &diagnostics, error) ||
        !all_ranks_ok(c, start(files, simulation, error), error) ||
        !write_frame(files, simulation, error))
        return false;
    files->frame = frame;
    return true;
}

bool wisp_vdb_record(WispVdb *files, WispFrames *frames, int64_t record, WispError *error) {
    int64_t frame;
    double time;
    if (!NOT_NULL(files, error) || !NOT_NULL(frames, error) || !is_owner(files, error) ||
        !wisp_frames_when(frames, record, &frame, &time, error))
        return false;
    if (frame == files->frame)
        return true;
    if (!files->has_started)
        sequence_output_start(&files->series, files->overwrite);
    files->has_started = true;
    Slot *slot = await_slot(files, &frames->info.grid, WISP_F32, error);
    if (!slot)
        return false;
    slot->frame = frame_of(files, frame, time);
    FOR_FIELDS_IN (field, fields_to_read(files))
        if (!frame_reader_field(frames->file.reader, record, field, WISP_F32, slot->fields[field],
                                error))
            return false;
    worker_submit(files->worker);
    files->frame = frame;
    return true;
}

bool wisp_vdb_drain(WispVdb *files, WispError *error) {
    if (!files || !files->has_started)
        return true;
    const bool drained =
        is_owner(files, error) && (!files->worker || worker_drain(files->worker, error));
    files->was_drained |= drained;
    return drained;
}

/* As for a frame file, a resumed run replaces the old series only once it is complete. */
static bool close_files(WispVdb *files, WispError *error) {
    bool ok = worker_stop(files->worker, error);
    const bool may_publish = !files->was_resumed || files->frame >= files->series.planned.last;
    if (error->status == WISP_OK && may_publish)
        ok = sequence_output_publish(&files->series, files->frame, error);
    else if (!files->was_drained && !files->was_resumed)
        sequence_output_discard(&files->series);
    return ok;
}

bool wisp_vdb_close(WispVdb *files, WispError *error) {
    if (!files || getpid() != files->owner)
        return true;
    Communicator *c = files->communicator;
    communicator_agree(c, error);
    const bool ok = communicator_rank(c) > 0 || close_files(files, error);
    free(files);
    return all_ranks_ok(c, ok, error);
}
