/* The files that a run writes: the frame file with its checkpoint, and OpenVDB files. */
#ifndef WISP_APP_CLI_OUTPUTS_H
#define WISP_APP_CLI_OUTPUTS_H

#include "app/cli/options.h"

/* Initialise it to {0}. */
typedef struct {
    WispExport *frames;
    WispVdb *vdb;
    double checkpoint_seconds, checkpoint_due;
} Outputs;

/* Checks that the output flags are consistent. */
bool outputs_check_flags(const Options *options, WispError *error);

/* Opens the outputs and creates the simulation, from the checkpoint with --resume. `path` may be
 * NULL. */
bool outputs_open(Outputs *o, const Options *options, const char *path, WispEngine *engine,
                  const WispScene *scene, WispSimulation **simulation, WispError *error);

/* Call it after each advance. */
bool outputs_frame(Outputs *o, WispSimulation *simulation, WispError *error);

/* Closes the outputs, after a final checkpoint unless `error` holds a failure. */
void outputs_close(Outputs *o, WispSimulation *simulation, WispError *error);

#endif
