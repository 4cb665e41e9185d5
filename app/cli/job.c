#include "app/cli/job.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/cli/json.h"
#include "app/cli/launcher.h"
#include "app/cli/summary.h"
#include "base/fields.h"
#include "base/output_file.h"
#include "base/text.h"

WispScene *job_load(const Job *job, const WispSetting *more, int count, WispError *error) {
    const int flagged = job->options->setting_count;
    WispSetting *all = error_calloc(error, flagged + count + 1, sizeof *all);
    for (int n = 0; all && n < flagged + count; n++)
        all[n] = n < flagged ? job->options->settings[n] : more[n - flagged];
    WispScene *scene = all ? wisp_scene_load(job->name, all, flagged + count, error) : NULL;
    free(all);
    return scene;
}

void job_set_scene(Job *job, WispScene *scene) {
    wisp_scene_free(job->scene);
    wisp_scene_free(job->tuned);
    job->scene = scene;
    job->tuned = NULL;
    job->info = wisp_scene_info(scene);
    job->last_frame = job->info->frames;
}

void job_tune(Job *job, WispScene *scene) {
    wisp_scene_free(job->tuned);
    job->tuned = scene;
    job->info = wisp_scene_info(scene);
}

bool job_read(Job *job, const Options *options, const char *name, WispError *error) {
    *job = (Job){.options = options, .name = name};
    WispScene *scene = job_load(job, NULL, 0, error);
    if (scene)
        job_set_scene(job, scene);
    return communicator_agree(launcher_communicator(), error);
}

bool job_open_engine(Job *job, int threads, WispError *error) {
    WispEngineOptions engine = options_engine(job->options, WISP_F32);
    engine.threads = threads;
    job->engine = options_open(job->options, engine, error);
    return job->engine != NULL;
}

void job_close(Job *job) {
    wisp_simulation_destroy(job->simulation);
    wisp_engine_close(job->engine);
    wisp_scene_free(job->scene);
    wisp_scene_free(job->tuned);
}

static void warn_once(Job *job, bool *warned, int64_t frame, const WispError *problem) {
    if (*warned || problem->status == WISP_OK)
        return;
    *warned = true;
    progress_erase(&job->bar);
    fprintf(stderr, "wisp: warning: in frame %lld, %s\n", (long long)frame, problem->message);
}

/* Warns once about each kind of convergence problem, and returns the one that best explains the
 * run. */
static WispError warn_of_convergence(Job *job) {
    const WispProgress p = wisp_simulation_progress(job->simulation);
    WispError imbalance = {0}, miss = {0};
    wisp_simulation_judge(job->simulation, &imbalance, &miss);
    warn_once(job, &job->warned_of_imbalance, p.frame, &imbalance);
    warn_once(job, &job->warned_of_miss, p.frame, &miss);
    return p.unbalanced_projections > 0 ? imbalance : miss;
}

void job_check_convergence(Job *job, WispError *error) {
    const WispError problem = warn_of_convergence(job);
    error_pass(error, &problem);
}

void job_take_simulation(Job *job, WispSimulation *simulation) {
    WispScene *tuned = job->tuned;
    wisp_simulation_destroy(job->simulation);
    job->simulation = simulation;
    job->tuned = NULL;
    if (tuned)
        job_set_scene(job, tuned);
}

bool job_restart(Job *job, WispError *error) {
    job_take_simulation(job, NULL);
    job->simulation = wisp_simulation_create(job->engine, job->scene, error);
    return job->simulation != NULL;
}

/* The staged file that holds the frames until they replace the existing output, or "" if there is
 * none. */
static Path staged_output(const Job *job) {
    const bool may_stage = job->output && (job->options->overwrite || job->options->resume);
    const Path staged = may_stage ? path_staged(job->output) : (Path){""};
    return path_exists(staged.text) ? staged : (Path){""};
}

bool job_start(Job *job, const char *output, WispError *error) {
    job->output = output;
    if (output || job->options->vdb)
        console_catch_signals();
    if (!outputs_open(&job->outputs, job->options, output, job->engine, job->scene,
                      &job->simulation, error)) {
        outputs_close(&job->outputs, job->simulation, error);
        return false;
    }
    console_catch_signals();
    fputs(job->info->warnings, stderr);
    console_engine(job->options, wisp_engine_info(job->engine));
    job->bar = progress_start(job->options, job->last_frame);
    job->bar.first = wisp_simulation_progress(job->simulation).frame;
    if (job->options->resume)
        console_note(job->options, "%s goes on from frame %lld%s", output,
                     (long long)job->bar.first,
                     job->bar.first > 0 ? "" : ", with no later checkpoint");
    if (job->options->overwrite && *staged_output(job).text)
        console_note(job->options, "the frames go to %s, which replaces %s when the run ends well",
                     staged_output(job).text, output);
    warn_of_convergence(job);
    return true;
}

/* A long frame is left unfinished if a signal comes. mpirun kills the ranks a second after it has
 * passed SIGTERM on, so they look often. */
static bool finish_frame(WispSimulation *simulation, int64_t frame, WispError *error) {
    const double poll_seconds = launcher_communicator() ? 0.1 : 1;
    while (wisp_simulation_progress(simulation).frame < frame)
        if (console_shared_signal() ||
            !wisp_simulation_advance_for(simulation, poll_seconds, error))
            return false;
    return true;
}

bool job_advance(Job *job, WispError *error) {
    const int64_t frame = wisp_simulation_progress(job->simulation).frame;
    if ((frame >= job->last_frame && !job->is_endless) ||
        !finish_frame(job->simulation, frame + 1, error) ||
        !outputs_frame(&job->outputs, job->simulation, error))
        return false;
    warn_of_convergence(job);
    progress_update(&job->bar, frame + 1);
    return true;
}

double per_step(const WispProgress *progress, double total) {
    return progress->steps > 0 ? total / (double)progress->steps : 0;
}

void json_progress(const WispGrid *grid, const WispProgress *p) {
    json_grid(grid);
    json_number("frames", (double)p->frame);
    json_number("steps", (double)p->steps);
    json_number("time", p->time);
    json_number("ms_per_step", per_step(p, 1e3 * p->seconds));
    json_open("phases_ms", '{');
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        json_number(phase_names[phase], per_step(p, 1e3 * p->phase_seconds[phase]));
    json_close('}');
    json_number("pressure_iterations", per_step(p, (double)p->pressure_iterations));
    json_number("peak_memory_bytes", (double)p->peak_memory_bytes);
}

static void print_json(const Job *job, const WispProgress *p) {
    json_open_result(wisp_engine_info(job->engine));
    json_progress(&job->info->grid, p);
    if (job->output)
        json_text("output", job->output);
    if (job->options->vdb)
        json_text("vdb", job->options->vdb);
}

static void print_summary(const Job *job, const WispProgress *p) {
    printf("%s: %lld frames (%.4g s) on %s cells, in %lld steps of %.3g ms with %.2g pressure "
           "iterations\n",
           job->name, (long long)p->frame, p->time, text_of_grid(&job->info->grid).text,
           (long long)p->steps, per_step(p, 1e3 * p->seconds),
           per_step(p, (double)p->pressure_iterations));
    if (job->output && !*staged_output(job).text)
        printf("the frames are in %s\n", job->output);
    if (job->options->vdb)
        printf("the OpenVDB files are %s\n", job->options->vdb);
}

void job_finish(Job *job, WispError *error) {
    progress_erase(&job->bar);
    outputs_close(&job->outputs, job->simulation, error);
    if (*staged_output(job).text)
        fprintf(stderr,
                "wisp: warning: %s holds an unfinished run; --resume with its scene finishes it, "
                "and then it replaces %s\n",
                staged_output(job).text, job->output);
    if (error->status != WISP_OK)
        return;
    const WispProgress progress = wisp_simulation_progress(job->simulation);
    if (console_shared_signal())
        console_note(job->options, "interrupted after frame %lld%s", (long long)progress.frame,
                     job->options->output ? "; --resume goes on from there" : "");
    (job->options->json ? print_json : print_summary)(job, &progress);
    summary_print(job->simulation, job->options->json, error);
    job_check_convergence(job, error);
}

void job_complete(Job *job, WispError *error) {
    while (error->status == WISP_OK && job_advance(job, error))
        continue;
    job_finish(job, error);
}
