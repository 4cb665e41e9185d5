#include "cli/view/reload.h"

#include <string.h>

#include "base/clock.h"
#include "cli/view/realtime.h"
#include "render/subject.h"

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
static size_t physics_length(const WispSceneInfo *info) {
    return (size_t)(strstr(info->yaml, "\nview:\n") - info->yaml);
}

/* Saving with no change at all restarts it, which rereads its meshes. */
static bool only_view_differs(const Source *s, const WispSceneInfo *next) {
    const size_t length = physics_length(next);
    return length == physics_length(s->job->info) &&
           memcmp(next->yaml, s->job->info->yaml, length) == 0 &&
           memcmp(next->view, &s->view, sizeof s->view) != 0; // NOLINT: NaN is a value here
}

static bool prepare(const Source *s, Job *next, WispError *mistake) {
    if (s->fits_clock && !next->info->gives_resolution)
        realtime_fit(next);
    return subject_fits(&next->info->grid, s->most_cells, mistake) && job_restart(next, mistake);
}

Reloaded source_reload(Source *s, bool must_restart, WispError *mistake) {
    Job *job = s->job, next = *job;
    next.simulation = NULL;
    next.scene = NULL;
    WispScene *scene = job_load(job, NULL, 0, mistake);
    if (!scene)
        return RELOADED_NOTHING;
    job_set_scene(&next, scene);
    const bool keeps = !must_restart && only_view_differs(s, next.info);
    if (keeps)
        source_set_view(s, next.info->view);
    if (keeps || !prepare(s, &next, mistake)) {
        wisp_scene_free(next.scene);
        return keeps ? RELOADED_VIEW : RELOADED_NOTHING;
    }
    const Job old = *job;
    job->simulation = next.simulation;
    job->scene = NULL;
    job_set_scene(job, next.scene);
    job->warned_of_miss = job->warned_of_imbalance = false;
    fputs(job->info->warnings, stderr);
    source_adopt(s);
    wisp_simulation_destroy(old.simulation);
    wisp_scene_free(old.scene);
    return RELOADED_SCENE;
}
