#include "app/cli/view/producer.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "render/context.h"
#include "render/volume/view_settings.h"

static const double STIR_SECONDS = 0.12;  /* outlasts the gap between two wishes */
static const double SHOT_SECONDS = 0.015; /* after which a shot that still waits is replaced */

void feed_trade(Feed *f, const Wishes *wishes, News *news) {
    pthread_mutex_lock(&f->lock);
    const Wishes old = f->posted;
    Wishes *w = &f->posted;
    *w = *wishes;
    w->quit |= old.quit;
    w->restart |= old.restart;
    w->steps += w->seeks ? 0 : old.steps;
    w->share = w->seeks ? w->share : old.share;
    w->seeks |= old.seeks;
    w->stir = w->stirs ? w->stir : old.stir;
    w->stirs |= old.stirs;
    *news = f->news;
    f->news.note[0] = '\0';
    pthread_mutex_unlock(&f->lock);
}

/* A simulation's steps are taken one at a time, so that each is shown. */
static Wishes take_wishes(Feed *f) {
    pthread_mutex_lock(&f->lock);
    const Wishes taken = f->posted;
    f->posted = (Wishes){.paused = taken.paused,
                         .parts = taken.parts,
                         .steps = !f->source->frames && taken.steps > 0 ? taken.steps - 1 : 0};
    if (f->source->job->simulation)
        f->news.steps = wisp_simulation_progress(f->source->job->simulation).steps;
    pthread_mutex_unlock(&f->lock);
    return taken;
}

/* NULL leaves either as it is. */
static void tell(Feed *f, const char *trouble, const char *note) {
    pthread_mutex_lock(&f->lock);
    if (trouble)
        text_format(f->news.trouble, sizeof f->news.trouble, "%s", trouble);
    if (note)
        text_format(f->news.note, sizeof f->news.note, "%s", note);
    pthread_mutex_unlock(&f->lock);
}

static bool may_change(Feed *f, const char *refusal) {
    const Outputs *outputs = &f->source->job->outputs;
    const bool exports = outputs->frames || outputs->vdb;
    if (exports)
        tell(f, NULL, refusal);
    return !exports;
}

static void start_anew(Feed *f) {
    f->error = (WispError){0};
    f->is_broken = f->owes_stir = false;
    f->owes_shot = true;
    f->due = clock_seconds();
}

static void reload(Feed *f) {
    WispError mistake = {0};
    const Reloaded what = source_reload(f->source,
                                        f->is_broken     ? STANDS_BROKEN
                                        : f->has_mistake ? STANDS_AFTER_MISTAKE
                                                         : STANDS_SOUND,
                                        &mistake);
    f->has_mistake = what == RELOADED_NOTHING;
    if (what == RELOADED_NOTHING)
        fprintf(stderr, "%s\n", mistake.message);
    else if (what == RELOADED_SCENE)
        start_anew(f);
    f->owes_shot = true;
    tell(f, mistake.message,
         what == RELOADED_SCENE  ? "reloaded the scene"
         : what == RELOADED_VIEW ? "reloaded the view"
                                 : "");
}

static void grant_simulation(Feed *f, const Wishes *w) {
    if (file_watch_fires(&f->watch) && may_change(f, "a run that is exported is not reloaded"))
        reload(f);
    if (w->restart && may_change(f, "a run that is exported cannot restart")) {
        tell(f, f->is_broken ? "" : NULL, NULL);
        start_anew(f);
        job_restart(f->source->job, &f->error);
    }
    if (w->stirs && may_change(f, "a run that is exported cannot be stirred")) {
        f->stir = w->stir;
        f->stir_ends = clock_seconds() + STIR_SECONDS;
        f->owes_stir = true;
    }
}

static void grant_file(Feed *f, const Wishes *w) {
    Source *s = f->source;
    const double last = (double)source_records(s) - 1;
    const double from = w->restart ? 0 : w->seeks ? round(w->share * last) : (double)s->record;
    const int64_t record = (int64_t)fmin(fmax(from + w->steps, 0), last);
    f->owes_shot |= record != s->record;
    s->record = record;
}

/* A file plays round and round. Gives the seconds to the next record. */
static double play_on(Feed *f) {
    Source *s = f->source;
    const int64_t before = s->record;
    s->record = (before + 1) % source_records(s);
    f->owes_shot |= s->record != before;
    double now = 0, next = 0;
    if (s->record + 1 == source_records(s))
        return 0.5;
    wisp_frames_when(s->frames, s->record, &(int64_t){0}, &now, &f->error);
    wisp_frames_when(s->frames, s->record + 1, &(int64_t){0}, &next, &f->error);
    return fmin(next - now, 1);
}

/* Gives whether there was a frame to take. */
static bool simulate_on(Feed *f) {
    Job *job = f->source->job;
    if (f->owes_stir || clock_seconds() < f->stir_ends)
        wisp_simulation_stir(job->simulation, &f->stir, &f->error);
    f->owes_stir = false;
    f->owes_shot = true;
    return job_advance(job, &f->error);
}

static void shoot(Feed *f) {
    Source *s = f->source;
    Delivery *next = handover_next(&f->handover);
    if (!source_shoot(s, &next->shot, f->parts | look_parts(&s->look, &s->offer), &f->error))
        return;
    if (s->shares)
        context_finish();
    next->look = s->look;
    next->looks = s->looks;
    next->share = s->frames ? (double)s->record / fmax((double)source_records(s) - 1, 1) : 0;
    handover_give(&f->handover);
    f->owes_shot = false;
    f->shot_at = clock_seconds();
}

/* One that has no last frame shows its failure, and waits to be mended. */
static bool survives(Feed *f) {
    if (f->error.status == WISP_OK || f->is_broken)
        return true;
    f->is_broken = true;
    tell(f, f->error.message, NULL);
    return f->source->job->is_endless;
}

/* One that falls behind does not race to catch up. Gives whether to go on. */
static bool take_turn(Feed *f, const Wishes *w) {
    const bool plays = f->source->frames;
    (plays ? grant_file : grant_simulation)(f, w);
    f->owes_shot |= (w->parts & ~f->parts) != 0;
    f->parts = w->parts;
    const double now = clock_seconds();
    const bool sound = f->error.status == WISP_OK;
    const bool moves = sound && (w->paused ? !plays && w->steps > 0 : !f->paced || now >= f->due);
    if (moves && plays)
        f->due = fmax(f->due, now - 0.25) + play_on(f);
    else if (moves && simulate_on(f))
        f->due = fmax(f->due, now - 0.25) + 1 / f->source->job->info->fps;
    else if (moves && f->error.status == WISP_OK)
        return false;
    if (w->paused)
        f->due = now;
    if (f->owes_shot && f->error.status == WISP_OK &&
        (!handover_is_fresh(&f->handover) || clock_seconds() > f->shot_at + SHOT_SECONDS))
        shoot(f);
    if (!moves)
        usleep(2000);
    return survives(f);
}

static void *run(void *data) {
    Feed *f = data;
    const bool is_lent = f->source->shares;
    if (is_lent)
        window_lend(f->window, true);
    shoot(f);
    f->due = clock_seconds() + 1 / f->source->job->info->fps;
    Wishes wishes;
    do
        wishes = take_wishes(f);
    while (!wishes.quit && take_turn(f, &wishes));
    if (is_lent)
        window_lend(f->window, false);
    pthread_mutex_lock(&f->lock);
    f->news.ended = true;
    pthread_mutex_unlock(&f->lock);
    return NULL;
}

bool feed_start(Feed *f, Source *source, Window *window, bool paced, Wishes first,
                WispError *error) {
    *f = (Feed){source,
                window,
                paced,
                HANDOVER_START,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .posted = first,
                .watch = file_watch(source->job->name)};
    source->shares =
        !source->frames && wisp_gl_offered(source->job->engine) && window_make_twin(window);
    return pthread_create(&f->thread, NULL, run, f) == 0 ||
           error_set(error, WISP_FAILED, "cannot start the simulation's thread");
}

void feed_stop(Feed *f, WispError *error) {
    feed_trade(f, &(Wishes){.quit = true}, &(News){0});
    pthread_join(f->thread, NULL);
    for (int n = 0; n < HANDOVER_SLOTS; n++)
        source_free_shot(f->source, &f->handover.slots[n].shot);
    error_pass(error, &f->error);
}
