/* One scene on one engine, from the command line to the summary. */
#ifndef WISP_CLI_JOB_H
#define WISP_CLI_JOB_H

#include "cli/console.h"

typedef struct {
    const Options *options;
    const char *name;
    WispScene *scene;
    const WispSceneInfo *info;
    WispEngine *engine;
    WispSimulation *simulation;
    WispExport *file;
    const char *output;
    int64_t last_frame;
    ProgressBar bar;
    bool warned_of_miss, warned_of_imbalance;
} Job;

/* Reads the scene and opens the engine. Call job_close afterwards, even if this fails. */
bool job_open(Job *job, const Options *options, const char *name, WispError *error);
void job_close(Job *job);

/* Makes the simulation, and then the frame file unless `output` is NULL. Nothing is said and no
 * file is touched until the input is known to be sound. */
bool job_start(Job *job, const char *output, WispError *error);

/* Takes one more frame. Returns false at the last frame, at a signal or on a failure. */
bool job_advance(Job *job, WispError *error);

/* Closes the frame file and prints the summary. */
void job_finish(Job *job, WispError *error);

double per_step(const WispProgress *progress, double total);

/* A run's figures, as members of the JSON object that is open. */
void json_progress(const WispGrid *grid, const WispProgress *progress);

#endif
