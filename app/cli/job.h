/* Job: the run of one scene on one engine, from reading the scene to printing the summary. */
#ifndef WISP_APP_CLI_JOB_H
#define WISP_APP_CLI_JOB_H

#include "app/cli/console.h"
#include "app/cli/outputs.h"

typedef struct {
    const Options *options;
    const char *name;
    WispScene *scene;          /* from which the simulation started */
    WispScene *tuned;          /* what that has become since, or NULL */
    const WispSceneInfo *info; /* of the later of those */
    WispEngine *engine;
    WispSimulation *simulation;
    Outputs outputs;
    const char *output;
    int64_t last_frame;
    bool is_endless; /* it runs past the last frame */
    ProgressBar bar;
    bool warned_of_miss, warned_of_imbalance;
} Job;

/* Reads the scene. Call job_close afterwards, even if this fails. */
bool job_read(Job *job, const Options *options, const char *name, WispError *error);
bool job_open_engine(Job *job, int threads, WispError *error);
void job_close(Job *job);

/* Loads the job's scene again, with `more` settings applied after those of the command line. */
WispScene *job_load(const Job *job, const WispSetting *more, int count, WispError *error);

/* Takes ownership of the scene, and frees the previous one. */
void job_set_scene(Job *job, WispScene *scene);

/* The same for a scene that the running simulation has adopted. */
void job_tune(Job *job, WispScene *scene);

static inline const WispScene *job_scene(const Job *job) {
    return job->tuned ? job->tuned : job->scene;
}

/* Creates the simulation and opens its outputs; there is no frame file if `output` is NULL. It
 * prints nothing and touches no file until the input is known to be valid. */
bool job_start(Job *job, const char *output, WispError *error);

/* Each replaces the simulation by one of the latest scene, at frame 0. */
bool job_restart(Job *job, WispError *error);
void job_take_simulation(Job *job, WispSimulation *simulation);

static inline bool job_exports(const Job *job) {
    return job->outputs.frames || job->outputs.vdb;
}

/* Advances and exports one frame. Returns false after the last frame, on a signal or on a
 * failure. */
bool job_advance(Job *job, WispError *error);

/* Closes the outputs and prints the summary. */
void job_finish(Job *job, WispError *error);

/* Advances through the remaining frames, unless `error` holds a failure, and calls job_finish. */
void job_complete(Job *job, WispError *error);

/* Fails with WISP_NOT_CONVERGED if a solve has missed its tolerance, or a sealed region does not
 * balance. */
void job_check_convergence(Job *job, WispError *error);

double per_step(const WispProgress *progress, double total);

/* Adds a run's figures to the open JSON object. */
void json_progress(const WispGrid *grid, const WispProgress *progress);

#endif
