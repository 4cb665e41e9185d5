/* One scene on one engine, from the command line to the summary. */
#ifndef WISP_APP_CLI_JOB_H
#define WISP_APP_CLI_JOB_H

#include "app/cli/console.h"
#include "app/cli/outputs.h"

typedef struct {
    const Options *options;
    const char *name;
    WispScene *scene;
    const WispSceneInfo *info;
    WispEngine *engine;
    WispSimulation *simulation;
    Outputs outputs;
    const char *output;
    int64_t last_frame;
    bool is_endless; /* so that it goes past the last frame */
    ProgressBar bar;
    bool warned_of_miss, warned_of_imbalance;
} Job;

/* Reads the scene. Call job_close afterwards, even if this fails. */
bool job_read(Job *job, const Options *options, const char *name, WispError *error);
bool job_open_engine(Job *job, int threads, WispError *error);
void job_close(Job *job);

/* Its scene once more, with these settings after those of the flags. */
WispScene *job_load(const Job *job, const WispSetting *more, int count, WispError *error);

/* Takes it over, and frees the one that it had. */
void job_set_scene(Job *job, WispScene *scene);

/* Makes the simulation, and its outputs; no frame file if `output` is NULL. Nothing is said and no
 * file is touched until the input is known to be sound. */
bool job_start(Job *job, const char *output, WispError *error);

/* Replaces any simulation by one at frame 0. */
bool job_restart(Job *job, WispError *error);

/* Takes one more frame. Returns false at the last frame, at a signal or on a failure. */
bool job_advance(Job *job, WispError *error);

/* Closes the outputs and prints the summary. */
void job_finish(Job *job, WispError *error);

/* Takes the frames that are left, unless there was a failure, and finishes. */
void job_complete(Job *job, WispError *error);

/* Fails if a projection has fallen short. */
void job_check_convergence(Job *job, WispError *error);

double per_step(const WispProgress *progress, double total);

/* A run's figures, as members of the JSON object that is open. */
void json_progress(const WispGrid *grid, const WispProgress *progress);

#endif
