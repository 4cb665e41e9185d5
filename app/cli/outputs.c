#include "app/cli/outputs.h"

#include "app/cli/console.h"
#include "app/cli/launcher.h"
#include "base/clock.h"
#include "base/output_file.h"

static const double CHECKPOINT_SECONDS = 180;

bool outputs_check_flags(const Options *o, WispError *error) {
    const char *dependent_flag = o->resume                                  ? "--resume"
                                 : o->checkpoint_seconds >= 0               ? "--checkpoint-every"
                                 : o->compression != WISP_USUAL_COMPRESSION ? "--compression"
                                                                            : NULL;
    if (dependent_flag && !o->output)
        return error_set(error, WISP_BAD_INPUT, "%s needs a frame file: -o FILE.h5",
                         dependent_flag);
    if (!o->vdb && (o->vdb_fields || o->vdb_half || o->vdb_clip >= 0 || o->up))
        return error_set(error, WISP_BAD_INPUT,
                         "--vdb-fields, --vdb-half, --vdb-clip and --up need --vdb f_%%04d.vdb");
    return !(o->resume && o->overwrite) ||
           error_set(error, WISP_BAD_INPUT,
                     "--resume keeps a file and --overwrite replaces it; give one of them");
}

static bool configure(const Outputs *o, const Options *options, WispError *error) {
    const WispVdbOptions wanted = options_vdb(options);
    return wisp_vdb_configure(o->vdb, &wanted, error);
}

static bool start(Outputs *o, const Options *options, const char *path,
                  const WispExportOptions *export_options, WispEngine *engine,
                  const WispScene *scene, WispSimulation **simulation, WispError *error) {
    if (options->vdb &&
        !((o->vdb = wisp_vdb_open_on(engine, scene, options->vdb, options->overwrite, error)) &&
          configure(o, options, error)))
        return false;
    if (options->resume)
        o->frames = wisp_export_resume(engine, scene, path, export_options, simulation, error);
    else if ((*simulation = wisp_simulation_create(engine, scene, error)) && path)
        o->frames = wisp_export_open(*simulation, path, export_options, error);
    return *simulation && (!path || o->frames);
}

static bool resume(Outputs *o, const Options *options, const char *path,
                   const WispExportOptions *export_options, WispEngine *engine,
                   const WispScene *scene, WispSimulation **simulation, WispError *error) {
    return (o->frames =
                wisp_export_resume(engine, scene, path, export_options, simulation, error)) &&
           (!options->vdb || ((o->vdb = wisp_vdb_resume(o->frames, options->vdb, error)) &&
                              configure(o, options, error)));
}

bool outputs_open(Outputs *o, const Options *options, const char *path, WispEngine *engine,
                  const WispScene *scene, WispSimulation **simulation, WispError *error) {
    WispNotes notes = {""};
    const WispExportOptions export_options = {options->overwrite, options->compression, &notes};
    const bool has_begun =
        options->resume &&
        communicator_decide(launcher_communicator(),
                            path_exists(path) || path_exists(path_staged(path).text));
    if (!(has_begun ? resume : start)(o, options, path, &export_options, engine, scene, simulation,
                                      error))
        return false;
    console_warnings(&notes);
    o->checkpoint_seconds =
        options->checkpoint_seconds < 0 ? CHECKPOINT_SECONDS : options->checkpoint_seconds;
    o->checkpoint_due = clock_seconds() + o->checkpoint_seconds;
    return !o->vdb || wisp_vdb_frame(o->vdb, *simulation, false, error);
}

/* Every output up to this frame reaches the disk before the checkpoint does. */
static bool checkpoint(Outputs *o, WispError *error) {
    const bool written =
        !o->frames || (wisp_vdb_drain(o->vdb, error) && wisp_export_checkpoint(o->frames, error));
    o->checkpoint_due = clock_seconds() + o->checkpoint_seconds;
    return written;
}

static bool is_checkpoint_due(const Outputs *o) {
    return o->frames &&
           communicator_decide(launcher_communicator(), clock_seconds() >= o->checkpoint_due);
}

bool outputs_frame(Outputs *o, WispSimulation *simulation, WispError *error) {
    return (!o->frames || wisp_export_frame(o->frames, error)) &&
           (!o->vdb || wisp_vdb_frame(o->vdb, simulation, false, error)) &&
           (!is_checkpoint_due(o) || checkpoint(o, error));
}

void outputs_close(Outputs *o, WispSimulation *simulation, WispError *error) {
    if (error->status == WISP_OK && (!o->vdb || wisp_vdb_frame(o->vdb, simulation, true, error)))
        checkpoint(o, error);
    wisp_vdb_close(o->vdb, error);
    wisp_export_close(o->frames, error);
    *o = (Outputs){0};
}
