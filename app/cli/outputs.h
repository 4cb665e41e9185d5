/* The files that a run writes: its frames with their checkpoints, and OpenVDB's. */
#ifndef WISP_APP_CLI_OUTPUTS_H
#define WISP_APP_CLI_OUTPUTS_H

#include "app/cli/options.h"

/* Start it as {0}. */
typedef struct {
    WispExport *frames;
    WispVdb *vdb;
    double checkpoint_seconds, checkpoint_due;
} Outputs;

/* Whether the flags about them go together. */
bool outputs_check_flags(const Options *options, WispError *error);

/* Makes the simulation too, which with --resume comes from the checkpoint. `path` may be NULL. */
bool outputs_open(Outputs *o, const Options *options, const char *path, WispEngine *engine,
                  const WispScene *scene, WispSimulation **simulation, WispError *error);

/* After each advance. */
bool outputs_frame(Outputs *o, WispSimulation *simulation, WispError *error);

/* With a last checkpoint, unless `error` holds a failure. */
void outputs_close(Outputs *o, WispSimulation *simulation, WispError *error);

#endif
