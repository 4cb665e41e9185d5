#include "app/cli/view/producer.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "render/context.h"
#include "render/volume/view_settings.h"

static const double STIR_SECONDS = 0.12;      /* longer than the gap between two requests */
static const double SNAPSHOT_SECONDS = 0.015; /* a snapshot not taken by then is replaced */

void producer_exchange(Producer *p, const UserRequests *requests, ProducerStatus *status) {
    pthread_mutex_lock(&p->lock);
    const UserRequests old = p->posted;
    UserRequests *posted = &p->posted;
    *posted = *requests;
    posted->quit |= old.quit;
    posted->restart |= old.restart;
    posted->steps += posted->seeks ? 0 : old.steps;
    posted->position = posted->seeks ? posted->position : old.position;
    posted->seeks |= old.seeks;
    posted->stir = posted->stirs ? posted->stir : old.stir;
    posted->stirs |= old.stirs;
    posted->view = posted->saves ? posted->view : old.view;
    posted->saves |= old.saves;
    posted->tuned = 0;
    for (int n = 0; n < old.tuned + requests->tuned; n++)
        requests_tune(posted, n < old.tuned ? &old.numbers[n] : &requests->numbers[n - old.tuned]);
    *status = p->status;
    p->status.note[0] = '\0';
    pthread_mutex_unlock(&p->lock);
}

/* Takes the pending requests. A simulation's single steps are taken one at a time, so that each is
 * shown. */
static UserRequests take_requests(Producer *p) {
    pthread_mutex_lock(&p->lock);
    const UserRequests taken = p->posted;
    p->posted =
        (UserRequests){.paused = taken.paused,
                       .parts = taken.parts,
                       .steps = !p->source->frames && taken.steps > 0 ? taken.steps - 1 : 0};
    if (p->source->job->simulation)
        p->status.steps = wisp_simulation_progress(p->source->job->simulation).steps;
    pthread_mutex_unlock(&p->lock);
    return taken;
}

/* Sets the error text and the note. NULL leaves either unchanged. */
static void post_status(Producer *p, const char *error_text, const char *note) {
    pthread_mutex_lock(&p->lock);
    if (error_text)
        text_format(p->status.error_text, sizeof p->status.error_text, "%s", error_text);
    if (note)
        text_format(p->status.note, sizeof p->status.note, "%s", note);
    pthread_mutex_unlock(&p->lock);
}

static bool may_change(Producer *p, const char *refusal) {
    const bool exports = job_exports(p->source->job);
    if (exports)
        post_status(p, NULL, refusal);
    return !exports;
}

static void reset_run_state(Producer *p) {
    p->error = (WispError){0};
    p->has_failed = p->stir_pending = false;
    p->needs_snapshot = true;
    p->due = clock_seconds();
}

static RunState run_state(const Producer *p) {
    return p->has_failed ? RUN_FAILED : p->reload_failed ? RUN_AFTER_FAILED_RELOAD : RUN_OK;
}

/* A refused change is shown, and the sliders go back to what the scene has. */
static void finish_tuning(Producer *p, TuningResult result, const WispError *refusal,
                          const char *live_note) {
    if (result == TUNED_BY_RESTART)
        reset_run_state(p);
    p->source->view_version++;
    p->needs_snapshot = true;
    post_status(p, refusal->message,
                result == TUNED_BY_RESTART ? "restarted with the changed scene"
                : result == TUNED_LIVE     ? live_note
                                           : "");
}

static void reload(Producer *p) {
    WispError refusal = {0};
    const TuningResult result = tuning_reload(p->tuning, run_state(p), &refusal);
    p->reload_failed = result == TUNED_NOTHING;
    if (p->reload_failed)
        fprintf(stderr, "%s\n", refusal.message);
    finish_tuning(p, result, &refusal, "going on with the changed scene");
}

static void apply_to_scene(Producer *p, const UserRequests *requests) {
    WispError problem = {0};
    if (requests->tuned > 0)
        finish_tuning(
            p, tuning_set(p->tuning, requests->numbers, requests->tuned, run_state(p), &problem),
            &problem, NULL);
    if (!requests->saves)
        return;
    ShortText name;
    problem = (WispError){0};
    if (tuning_save(p->tuning, &requests->view, &name,
                    p->source->job->options->json ? stderr : stdout, &problem))
        text_format(problem.message, sizeof problem.message, "saved %s", name.text);
    fprintf(stderr, "wisp: %s\n", problem.message);
    post_status(p, NULL, problem.message);
}

static void apply_to_simulation(Producer *p, const UserRequests *requests) {
    if (file_watch_changed(&p->watch) && may_change(p, "a run that is exported is not reloaded"))
        reload(p);
    if (requests->restart && may_change(p, "a run that is exported cannot restart")) {
        post_status(p, p->has_failed ? "" : NULL, NULL);
        reset_run_state(p);
        if (p->source->job->tuned) /* the obstacles' picture may be of the scene that now goes */
            source_update_scene(p->source);
        job_restart(p->source->job, &p->error);
    }
    if (requests->stirs && may_change(p, "a run that is exported cannot be stirred")) {
        p->stir = requests->stir;
        p->stir_ends = clock_seconds() + STIR_SECONDS;
        p->stir_pending = true;
    }
}

static void apply_to_playback(Producer *p, const UserRequests *requests) {
    Source *s = p->source;
    const double last = (double)source_records(s) - 1;
    const double from = requests->restart ? 0
                        : requests->seeks ? round(requests->position * last)
                                          : (double)s->record;
    const int64_t record = (int64_t)fmin(fmax(from + requests->steps, 0), last);
    p->needs_snapshot |= record != s->record;
    s->record = record;
}

/* Moves to the next record, and wraps at the end. Returns the seconds for which to show it. */
static double advance_playback(Producer *p) {
    Source *s = p->source;
    const int64_t before = s->record;
    s->record = (before + 1) % source_records(s);
    p->needs_snapshot |= s->record != before;
    double now = 0, next = 0;
    if (s->record + 1 == source_records(s))
        return 0.5;
    wisp_frames_when(s->frames, s->record, &(int64_t){0}, &now, &p->error);
    wisp_frames_when(s->frames, s->record + 1, &(int64_t){0}, &next, &p->error);
    return fmin(next - now, 1);
}

/* Returns whether a frame was simulated. */
static bool advance_simulation(Producer *p) {
    Job *job = p->source->job;
    if (p->stir_pending || clock_seconds() < p->stir_ends)
        wisp_simulation_stir(job->simulation, &p->stir, &p->error);
    p->stir_pending = false;
    p->needs_snapshot = true;
    return job_advance(job, &p->error);
}

static void publish_snapshot(Producer *p) {
    Source *s = p->source;
    TripleBufferSlot *next = triple_buffer_back(&p->snapshots);
    if (!source_snapshot(s, &next->snapshot, p->parts | view_settings_parts(&s->view, &s->contents),
                         &p->error))
        return;
    if (s->uses_interop)
        context_finish();
    if (next->view_version != s->view_version)
        tuning_list(p->tuning, &next->numbers);
    next->view = s->view;
    next->view_version = s->view_version;
    next->position = s->frames ? (double)s->record / fmax((double)source_records(s) - 1, 1) : 0;
    triple_buffer_publish(&p->snapshots);
    p->needs_snapshot = false;
    p->snapshot_at = clock_seconds();
}

/* Shows a new failure, and returns whether to continue. An endless run does, since the user may fix
 * the scene. */
static bool check_failure(Producer *p) {
    if (p->error.status == WISP_OK || p->has_failed)
        return true;
    p->has_failed = true;
    post_status(p, p->error.message, NULL);
    return p->source->job->is_endless;
}

/* One pass of the producer's loop. Returns whether to continue. A run that falls behind real time
 * catches up by at most 0.25 s. */
static bool iterate(Producer *p, const UserRequests *requests) {
    const bool is_playback = p->source->frames;
    (is_playback ? apply_to_playback : apply_to_simulation)(p, requests);
    apply_to_scene(p, requests);
    p->needs_snapshot |= (requests->parts & ~p->parts) != 0;
    p->parts = requests->parts;
    const double now = clock_seconds();
    const bool ok = p->error.status == WISP_OK;
    const bool moves =
        ok && (requests->paused ? !is_playback && requests->steps > 0 : !p->paced || now >= p->due);
    if (moves && is_playback)
        p->due = fmax(p->due, now - 0.25) + advance_playback(p);
    else if (moves && advance_simulation(p))
        p->due = fmax(p->due, now - 0.25) + 1 / p->source->job->info->fps;
    else if (moves && p->error.status == WISP_OK)
        return false;
    if (requests->paused)
        p->due = now;
    if (p->needs_snapshot && p->error.status == WISP_OK &&
        (!triple_buffer_is_fresh(&p->snapshots) ||
         clock_seconds() > p->snapshot_at + SNAPSHOT_SECONDS))
        publish_snapshot(p);
    if (!moves)
        usleep(2000);
    return check_failure(p);
}

static void *run(void *data) {
    Producer *p = data;
    const bool uses_interop = p->source->uses_interop;
    if (uses_interop)
        window_bind_shared_context(p->window, true);
    publish_snapshot(p);
    p->due = clock_seconds() + 1 / p->source->job->info->fps;
    UserRequests requests;
    do
        requests = take_requests(p);
    while (!requests.quit && iterate(p, &requests));
    if (uses_interop)
        window_bind_shared_context(p->window, false);
    pthread_mutex_lock(&p->lock);
    p->status.ended = true;
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

bool producer_start(Producer *p, Tuning *tuning, Window *window, bool paced, UserRequests first,
                    WispError *error) {
    Source *source = tuning->source;
    *p = (Producer){source,
                    tuning,
                    window,
                    paced,
                    TRIPLE_BUFFER_INITIALIZER,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .posted = first,
                    .watch = file_watch(source->job->name)};
    source->uses_interop = !source->frames && wisp_gl_offered(source->job->engine) &&
                           window_create_shared_context(window);
    return pthread_create(&p->thread, NULL, run, p) == 0 ||
           error_set(error, WISP_FAILED, "cannot start the simulation's thread");
}

void producer_stop(Producer *p, WispError *error) {
    producer_exchange(p, &(UserRequests){.quit = true}, &(ProducerStatus){0});
    pthread_join(p->thread, NULL);
    for (int n = 0; n < TRIPLE_BUFFER_SLOTS; n++)
        source_free_snapshot(p->source, &p->snapshots.slots[n].snapshot);
    error_pass(error, &p->error);
}
