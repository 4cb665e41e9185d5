#include "cli/outputs.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/console.h"

static const double CHECKPOINT_SECONDS = 180;

bool outputs_check_flags(const Options *o, WispError *error) {
    const char *needy = o->resume                                  ? "--resume"
                        : o->checkpoint_seconds >= 0               ? "--checkpoint-every"
                        : o->compression != WISP_USUAL_COMPRESSION ? "--compression"
                                                                   : NULL;
    if (needy && !o->output)
        return error_set(error, WISP_BAD_INPUT, "%s needs a frame file: -o FILE.h5", needy);
    return !(o->resume && o->overwrite) ||
           error_set(error, WISP_BAD_INPUT,
                     "--resume keeps a file and --overwrite replaces it; give one of them");
}

bool outputs_open(Outputs *o, const Options *options, const char *path, WispEngine *engine,
                  const WispScene *scene, WispSimulation **simulation, WispError *error) {
    WispNotes notes = {""};
    const WispExportOptions how = {options->overwrite, options->compression, &notes};
    const bool replaces = options->overwrite || (options->resume && access(path, F_OK) == 0);
    if (options->vdb && !(o->vdb = wisp_vdb_open(scene, options->vdb, replaces, error)))
        return false;
    if (options->resume)
        o->frames = wisp_export_resume(engine, scene, path, &how, simulation, error);
    else if ((*simulation = wisp_simulation_create(engine, scene, error)) && path)
        o->frames = wisp_export_open(*simulation, path, &how, error);
    if (!*simulation || (path && !o->frames))
        return false;
    console_warnings(&notes);
    o->checkpoint_seconds =
        options->checkpoint_seconds < 0 ? CHECKPOINT_SECONDS : options->checkpoint_seconds;
    o->checkpoint_due = clock_seconds() + o->checkpoint_seconds;
    return !o->vdb || wisp_vdb_frame(o->vdb, *simulation, false, error);
}

/* All up to its frame is on the disk before a checkpoint is. */
static bool checkpoint(Outputs *o, WispError *error) {
    const bool written = (!o->vdb || wisp_vdb_drain(o->vdb, error)) &&
                         (!o->frames || wisp_export_checkpoint(o->frames, error));
    o->checkpoint_due = clock_seconds() + o->checkpoint_seconds;
    return written;
}

bool outputs_frame(Outputs *o, WispSimulation *simulation, WispError *error) {
    return (!o->frames || wisp_export_frame(o->frames, error)) &&
           (!o->vdb || wisp_vdb_frame(o->vdb, simulation, false, error)) &&
           (clock_seconds() < o->checkpoint_due || checkpoint(o, error));
}

void outputs_close(Outputs *o, WispSimulation *simulation, WispError *error) {
    if (error->status == WISP_OK && (!o->vdb || wisp_vdb_frame(o->vdb, simulation, true, error)))
        checkpoint(o, error);
    wisp_vdb_close(o->vdb, error);
    wisp_export_close(o->frames, error);
    *o = (Outputs){0};
}
