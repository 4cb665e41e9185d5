/* Which frames of a simulation become OpenVDB files. */
#include "io/vdb.h"

#include <stdlib.h>

#include "api/objects.h"
#include "base/numbered.h"
#include "base/text.h"
#include "base/worker.h"

static const WispField fields[] = {WISP_DENSITY, WISP_TEMPERATURE, WISP_VELOCITY};

struct WispVdb {
    int64_t every;
    Numbered names;
    bool overwrite;
    int64_t frame;  /* the last that got a file */
    Worker *worker; /* started by the first frame, which tells the precision */
    int64_t slot_bytes;
};

typedef struct {
    VdbFrame frame;
    WispGrid grid;
    double values[]; /* of each field in turn, in the engine's precision */
} Slot;

WispVdb *wisp_vdb_open(const WispScene *scene, const char *pattern, bool overwrite,
                       WispError *error) {
    Numbered names;
    if (!numbered_parse(pattern, &names, error))
        return NULL;
    if (!names.has_place) {
        error_set(error, WISP_BAD_INPUT,
                  "%s: each frame is a file, so the name needs a place for its number, as in "
                  "f_%%04d.vdb",
                  pattern);
        return NULL;
    }
    const Numbers frames = {0, scene->info.frames, scene->data.output.every};
    WispVdb *files = numbered_can_write(&names, frames, overwrite, error)
                         ? error_calloc(error, 1, sizeof *files)
                         : NULL;
    if (files)
        *files =
            (WispVdb){.every = frames.every, .names = names, .overwrite = overwrite, .frame = -1};
    return files;
}

static bool write_slot(void *owner, void *slot, WispError *error) {
    const WispVdb *files = owner;
    const VdbFrame *frame = &((const Slot *)slot)->frame;
    return vdb_write(numbered_path(&files->names, frame->frame).text, files->overwrite, frame,
                     error);
}

/* One slot is enough for a file to be written while the next frame is simulated. */
static Slot *await_slot(WispVdb *files, const WispSimulation *simulation, WispError *error) {
    int64_t bytes = sizeof(Slot);
    for (int n = 0; n < COUNT_OF(fields); n++)
        bytes += (int64_t)wisp_field_bytes(simulation, fields[n]);
    if (!files->worker) {
        files->slot_bytes = bytes;
        files->worker = worker_start(1, bytes, write_slot, files, error);
    }
    if (bytes != files->slot_bytes) {
        error_set(error, WISP_BAD_INPUT, "wisp_vdb_frame: these files are another simulation's");
        return NULL;
    }
    return files->worker ? worker_slot(files->worker, error) : NULL;
}

static bool fill_slot(Slot *slot, WispSimulation *simulation, WispError *error) {
    const WispProgress now = wisp_simulation_progress(simulation);
    slot->grid = simulation->scene->info.grid;
    slot->frame = (VdbFrame){
        .frame = now.frame, .time = now.time, .version = wisp_version(), .count = COUNT_OF(fields)};
    char *to = (char *)slot->values;
    for (int n = 0; n < COUNT_OF(fields); n++) {
        const size_t bytes = wisp_field_bytes(simulation, fields[n]);
        if (!wisp_field_read(simulation, fields[n], to, bytes, error))
            return false;
        slot->frame.fields[n] =
            (VdbField){&slot->grid, fields[n], simulation->engine->info.precision, to};
        to += bytes;
    }
    return true;
}

bool wisp_vdb_frame(WispVdb *files, WispSimulation *simulation, bool is_last, WispError *error) {
    const int64_t frame = wisp_simulation_progress(simulation).frame;
    if (frame == files->frame || (!is_last && frame % files->every != 0))
        return true;
    WispDiagnostics diagnostics; /* which fail for a frame that blew up */
    if (!wisp_simulation_diagnose(simulation, &diagnostics, error))
        return false;
    Slot *slot = await_slot(files, simulation, error);
    if (!slot || !fill_slot(slot, simulation, error))
        return false;
    worker_submit(files->worker);
    files->frame = frame;
    return true;
}

bool wisp_vdb_drain(WispVdb *files, WispError *error) {
    return !files || !files->worker || worker_drain(files->worker, error);
}

bool wisp_vdb_close(WispVdb *files, WispError *error) {
    const bool whole = !files || worker_stop(files->worker, error);
    free(files);
    return whole;
}
