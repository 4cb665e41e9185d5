#include "app/cli/view/reload.h"

#include <stdlib.h>
#include <string.h>

#include "app/cli/view/realtime.h"
#include "base/clock.h"
#include "render/volume/volume_textures.h"

/* Looking, unlike inotify, also sees a save by renaming, through a link, or over a network. */
static const double LOOK_SECONDS = 0.1;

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

bool file_watch_fires(FileWatch *watch) {
    if (clock_seconds() < watch->looked + LOOK_SECONDS)
        return false;
    watch->looked = clock_seconds();
    const struct stat before = watch->seen;
    watch->seen = status_of(watch->path);
    if (!watch->seen.st_nlink || !is_same(&watch->seen, &before) || is_same(&before, &watch->read))
        return false;
    watch->read = before;
    return true;
}

/* The view comes last in a resolved scene. */
char *physics_of(const WispSceneInfo *info) {
    return strndup(info->yaml, (size_t)(strstr(info->yaml, "\nview:\n") - info->yaml));
}

static bool goes_on(const Source *s, Standing standing, const char *physics, const WispView *view) {
    const bool same_view = memcmp(view, &s->view, sizeof *view) == 0; // NOLINT: NaN is a value here
    return standing != STANDS_BROKEN && physics && s->physics && strcmp(physics, s->physics) == 0 &&
           (!same_view || standing == STANDS_AFTER_MISTAKE);
}

static bool prepare(const Source *s, Job *next, WispError *mistake) {
    if (s->fits_clock && !next->info->gives_resolution)
        realtime_fit(next);
    return subject_fits(&next->info->grid, s->most_cells, mistake) && job_restart(next, mistake);
}

Reloaded source_reload(Source *s, Standing standing, WispError *mistake) {
    Job *job = s->job, next = *job;
    next.simulation = NULL;
    next.scene = NULL;
    WispScene *scene = job_load(job, NULL, 0, mistake);
    if (!scene)
        return RELOADED_NOTHING;
    job_set_scene(&next, scene);
    char *physics = physics_of(next.info);
    const bool keeps = goes_on(s, standing, physics, next.info->view);
    if (keeps)
        source_set_view(s, next.info->view);
    if (keeps || !prepare(s, &next, mistake)) {
        wisp_scene_free(next.scene);
        free(physics);
        return keeps ? RELOADED_VIEW : RELOADED_NOTHING;
    }
    free(s->physics);
    s->physics = physics;
    const Job old = *job;
    job->simulation = next.simulation;
    job->scene = NULL;
    job_set_scene(job, next.scene);
    job->bar.total = job->last_frame;
    job->warned_of_miss = job->warned_of_imbalance = false;
    fputs(job->info->warnings, stderr);
    source_adopt(s);
    wisp_simulation_destroy(old.simulation);
    wisp_scene_free(old.scene);
    return RELOADED_SCENE;
}
