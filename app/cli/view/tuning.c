#include "app/cli/view/tuning.h"

#include <stdlib.h>
#include <string.h>

#include "base/atomic_file.h"
#include "render/export/screenshot.h"
#include "render/volume/volume_textures.h"

static bool keep_yaml(char **kept, const char *yaml, WispError *error) {
    char *copy = error_calloc(error, (int64_t)strlen(yaml) + 1, 1);
    free(*kept);
    *kept = copy ? memcpy(copy, yaml, strlen(yaml) + 1) : NULL;
    return copy != NULL;
}

bool tuning_open(Tuning *t, bool fits, WispError *error) {
    Job *job = t->source->job;
    if (!keep_yaml(&t->file_yaml, job->info->yaml, error))
        return false;
    t->fit = fits ? realtime_fit(job) : (RealtimeFit){0};
    return keep_yaml(&t->fitted_yaml, job->info->yaml, error);
}

void tuning_close(Tuning *t) {
    free(t->file_yaml);
    free(t->fitted_yaml);
}

static bool is_of_view(const WispNumber *number) {
    return strncmp(number->key, "view.", strlen("view.")) == 0;
}

void tuning_list(const Tuning *t, SceneNumbers *numbers) {
    const Source *s = t->source;
    const bool is_fixed = s->frames || job_exports(s->job);
    const int count = wisp_scene_numbers(job_scene(s->job), numbers->items, MAX_SLIDERS);
    numbers->count = 0;
    for (WispNumber *n = numbers->items; n < numbers->items + count; n++) {
        n->value = isnan(n->value) ? view_settings_chosen(&s->view, n->key) : n->value;
        if (!isnan(n->value) && (is_of_view(n) || !is_fixed))
            numbers->items[numbers->count++] = *n;
    }
}

/* `view` may be NULL. */
static WispScene *load_edited(const Tuning *t, const char *yaml, const ViewChanges *view,
                              WispError *error) {
    WispSetting settings[MAX_SLIDERS + 3], *end = settings;
    ShortText values[MAX_SLIDERS];
    for (int n = 0; n < t->edit_count; n++) {
        values[n] = text_of_number(t->edits[n].number.value);
        *end++ = (WispSetting){t->edits[n].number.key, values[n].text, NULL};
    }
    if (view && *view->camera)
        *end++ = (WispSetting){"view.camera", view->camera, NULL};
    if (view && *view->layers)
        *end++ = (WispSetting){"view.layers", view->layers, NULL};
    if (view && *view->slice)
        *end++ = (WispSetting){"view.slice", view->slice, NULL};
    return wisp_scene_parse(yaml, strlen(yaml), t->source->job->name, settings,
                            (int)(end - settings), error);
}

/* In a resolved scene, a section ends at the next line with no indent. */
static bool have_same_obstacles(const char *a, const char *b) {
    a = strstr(a, "\nobstacles:");
    b = strstr(b, "\nobstacles:");
    if (!a || !b)
        return a == b;
    do
        a++, b++;
    while (*a == *b && *a && (*a != '\n' || a[1] == ' ' || b[1] == ' '));
    return *a == *b;
}

/* Takes the scene if it succeeds. A frame file and an exported run change only in their view. */
static bool go_on_with(Source *s, WispScene *scene) {
    Job *job = s->job;
    const WispSceneInfo *info = wisp_scene_info(scene);
    if (!s->frames && !job_exports(job) &&
        !wisp_simulation_set_scene(job->simulation, scene, &(WispError){0}))
        return false;
    const bool keeps_scenery = have_same_obstacles(info->yaml, job->info->yaml) &&
                               info->view->scalar == job->info->view->scalar;
    job_tune(job, scene);
    if (keeps_scenery)
        source_update_view(s, &(WispNotes){""});
    else
        source_update_scene(s);
    return true;
}

/* Takes the scene if it succeeds. The old simulation stays until the new one has started. */
static bool restart_with(Source *s, WispScene *scene, WispError *error) {
    Job *job = s->job;
    WispSimulation *next =
        volume_textures_check_grid(&wisp_scene_info(scene)->output_grid, s->max_cells, error)
            ? wisp_simulation_create(job->engine, scene, error)
            : NULL;
    if (!next)
        return false;
    job_tune(job, scene);
    source_update_scene(s);
    job_take_simulation(job, next);
    job->bar.total = job->last_frame;
    job->warned_of_miss = job->warned_of_imbalance = false;
    return true;
}

static double value_in(const WispScene *scene, const char *key) {
    SceneNumbers numbers;
    for (int n = wisp_scene_numbers(scene, numbers.items, MAX_SLIDERS); n-- > 0;)
        if (strcmp(numbers.items[n].key, key) == 0)
            return isnan(numbers.items[n].value) ? (double)INFINITY : numbers.items[n].value;
    return (double)NAN;
}

static void add_edit(Tuning *t, const WispNumber *number) {
    int n = 0;
    while (n < t->edit_count && strcmp(t->edits[n].number.key, number->key) != 0)
        n++;
    if (n == t->edit_count && n < MAX_SLIDERS)
        t->edits[t->edit_count++].replaced = value_in(job_scene(t->source->job), number->key);
    if (n < t->edit_count)
        t->edits[n].number = *number;
}

TuningResult tuning_set(Tuning *t, const WispNumber *numbers, int count, RunState state,
                        WispError *error) {
    Tuning next = *t;
    for (int n = 0; n < count; n++)
        add_edit(&next, &numbers[n]);
    WispScene *scene = load_edited(&next, t->fitted_yaml, NULL, error);
    const bool goes_on = scene && state != RUN_FAILED && go_on_with(t->source, scene);
    if (!goes_on && !(scene && restart_with(t->source, scene, error))) {
        wisp_scene_free(scene);
        return TUNED_NOTHING;
    }
    *t = next;
    return goes_on ? TUNED_LIVE : TUNED_BY_RESTART;
}

/* Reads the file into a copy of the tuning, and gives the scene with its edits. A new fit is made
 * on a job of its own. */
static WispScene *read_file(Tuning *t, bool fits_again, bool *is_fitted, WispError *error) {
    Job job = {.options = t->source->job->options,
               .name = t->source->job->name,
               .engine = t->source->job->engine};
    WispScene *scene = job_load(&job, NULL, 0, error);
    if (!scene)
        return NULL;
    job_set_scene(&job, scene);
    const int count = t->edit_count;
    t->edit_count = 0;
    for (int n = 0; n < count; n++)
        if (value_in(scene, t->edits[n].number.key) == t->edits[n].replaced)
            t->edits[t->edit_count++] = t->edits[n];
    bool ok = keep_yaml(&t->file_yaml, job.info->yaml, error);
    const bool gives_resolution = job.info->gives_resolution;
    if (!t->is_fitted_again || gives_resolution)
        t->fit.count = 0;
    else if (fits_again)
        t->fit = realtime_fit(&job);
    else if ((scene = realtime_load(&job, &t->fit, &(WispError){0})))
        job_set_scene(&job, scene);
    *is_fitted = t->is_fitted_again && !gives_resolution;
    ok = ok && keep_yaml(&t->fitted_yaml, job.info->yaml, error);
    if (ok && !fits_again)
        fputs(job.info->warnings, stderr);
    wisp_scene_free(job.scene);
    return ok ? load_edited(t, t->fitted_yaml, NULL, error) : NULL;
}

TuningResult tuning_reload(Tuning *t, RunState state, WispError *error) {
    Tuning next = *t;
    next.file_yaml = next.fitted_yaml = NULL;
    bool is_fitted = false;
    WispScene *scene = read_file(&next, false, &is_fitted, error);
    const bool may_go_on = scene && state != RUN_FAILED &&
                           (state != RUN_OK || strcmp(next.file_yaml, t->file_yaml) != 0);
    const bool goes_on = may_go_on && go_on_with(t->source, scene);
    if (scene && !goes_on && is_fitted) {
        wisp_scene_free(scene);
        scene = read_file(&next, true, &is_fitted, error);
    }
    if (!goes_on && !(scene && restart_with(t->source, scene, error))) {
        wisp_scene_free(scene);
        tuning_close(&next);
        return TUNED_NOTHING;
    }
    tuning_close(t);
    *t = next;
    return goes_on ? TUNED_LIVE : TUNED_BY_RESTART;
}

static bool put_text(FILE *out, const void *text) {
    return fputs(text, out) >= 0;
}

/* A frame file's whole scene, with the flags. NULL for a simulation, or if a file that it names is
 * gone; then the viewer's own scene has to do. */
static WispScene *load_stored(const Source *s) {
    const char *yaml = s->frames ? wisp_frames_info(s->frames)->yaml : NULL;
    const Options *o = s->job->options;
    return yaml ? wisp_scene_parse(yaml, strlen(yaml), s->job->name, o->settings, o->setting_count,
                                   &(WispError){0})
                : NULL;
}

bool tuning_save(const Tuning *t, const ViewChanges *view, ShortText *name, FILE *out,
                 WispError *error) {
    *name = screenshot_free_name("yaml");
    WispScene *stored = load_stored(t->source);
    WispScene *scene =
        load_edited(t, stored ? wisp_scene_info(stored)->yaml : t->file_yaml, view, error);
    wisp_scene_free(stored);
    const bool ok = scene && atomic_file_write(name->text, false, put_text,
                                               wisp_scene_info(scene)->yaml, error);
    wisp_scene_free(scene);
    for (const Edit *e = t->edits; e < t->edits + t->edit_count; e++)
        fprintf(out, "%s: %s\n", e->number.key, text_of_number(e->number.value).text);
    fflush(out);
    return ok;
}
