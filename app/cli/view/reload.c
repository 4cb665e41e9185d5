#include "app/cli/view/reload.h"

#include <stdlib.h>
#include <string.h>

#include "app/cli/view/realtime.h"
#include "base/clock.h"
#include "render/volume/volume_textures.h"

/* Polling, unlike inotify, also detects a save by renaming, through a link, or over a network. */
static const double POLL_SECONDS = 0.1;

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

FileWatch file_watch(const char *path) {
    const struct stat status = status_of(path);
    return (FileWatch){path, status, status, 0};
}

bool file_watch_changed(FileWatch *watch) {
    if (clock_seconds() < watch->polled_at + POLL_SECONDS)
        return false;
    watch->polled_at = clock_seconds();
    const struct stat before = watch->seen;
    watch->seen = status_of(watch->path);
    if (!watch->seen.st_nlink || !is_same(&watch->seen, &before) || is_same(&before, &watch->read))
        return false;
    watch->read = before;
    return true;
}

/* The view comes last in a resolved scene. */
char *physics_yaml_of(const WispSceneInfo *info) {
    return strndup(info->yaml, (size_t)(strstr(info->yaml, "\nview:\n") - info->yaml));
}

static bool only_view_changed(const Source *s, RunState state, const char *physics_yaml,
                              const WispView *view) {
    const bool same_view =
        memcmp(view, &s->scene_view, sizeof *view) == 0; // NOLINT: NaN is a value here
    return state != RUN_FAILED && physics_yaml && s->physics_yaml &&
           strcmp(physics_yaml, s->physics_yaml) == 0 &&
           (!same_view || state == RUN_AFTER_FAILED_RELOAD);
}

static bool prepare(const Source *s, Job *next, WispError *reload_error) {
    if (s->auto_resolution && !next->info->gives_resolution)
        realtime_fit(next);
    return volume_textures_check_grid(&next->info->output_grid, s->max_cells, reload_error) &&
           job_restart(next, reload_error);
}

ReloadResult source_reload(Source *s, RunState state, WispError *reload_error) {
    Job *job = s->job, next = *job;
    next.simulation = NULL;
    next.scene = NULL;
    WispScene *scene = job_load(job, NULL, 0, reload_error);
    if (!scene)
        return RELOADED_NOTHING;
    job_set_scene(&next, scene);
    char *physics_yaml = physics_yaml_of(next.info);
    const bool keeps = only_view_changed(s, state, physics_yaml, next.info->view);
    if (keeps)
        source_set_view(s, next.info->view);
    if (keeps || !prepare(s, &next, reload_error)) {
        wisp_scene_free(next.scene);
        free(physics_yaml);
        return keeps ? RELOADED_VIEW : RELOADED_NOTHING;
    }
    free(s->physics_yaml);
    s->physics_yaml = physics_yaml;
    const Job old = *job;
    job->simulation = next.simulation;
    job->scene = NULL;
    job_set_scene(job, next.scene);
    job->bar.total = job->last_frame;
    job->warned_of_miss = job->warned_of_imbalance = false;
    fputs(job->info->warnings, stderr);
    source_update_scene(s);
    wisp_simulation_destroy(old.simulation);
    wisp_scene_free(old.scene);
    return RELOADED_SCENE;
}
