/* wisp render: pictures of a scene or a frame file, with no display. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "app/cli/view/source.h"
#include "base/text.h"
#include "render/compositor.h"
#include "render/export/movie.h"
#include "render/export/offscreen.h"
#include "render/volume/view_settings.h"

enum { MOST_PIXELS = 16384 }; /* along a side */

/* A place is a scene's frame, or a file's record. */
typedef struct {
    Source source;
    MovieKind kind;
    MoviePlan plan;
    int64_t first, last; /* places */
    Offscreen context;
    Studio *studio;
    Shot shot;
    unsigned char *rgb;
    int64_t pictures;
} Shoot;

static bool read_size(const char *text, MoviePlan *plan, WispError *error) {
    const size_t width = strspn(text, "0123456789");
    const char *height = text + width + (text[width] == 'x' || text[width] == 'X');
    if (height > text + width && width <= 5 && strspn(height, "0123456789") == strlen(height) &&
        strlen(height) <= 5) {
        plan->width = (int)strtol(text, NULL, 10);
        plan->height = (int)strtol(height, NULL, 10);
    }
    return (fmin(plan->width, plan->height) > 0 &&
            fmax(plan->width, plan->height) <= MOST_PIXELS) ||
           BAD_USAGE(error, "--size takes WxH, such as 1280x720, each from 1 to %d; not '%s'",
                     MOST_PIXELS, text);
}

static bool read_flags(Shoot *s, const Options *o, WispError *error) {
    if (!o->output)
        return BAD_USAGE(error, "'wisp render' needs -o: out.png, f_%%04d.png, out.mp4 or out.gif");
    if (!movie_kind(o->output, &s->kind, error) ||
        !read_size(o->size ? o->size : "960x720", &s->plan, error))
        return false;
    if (o->frame != NO_FRAME && (s->kind == MOVIE_MP4 || s->kind == MOVIE_GIF))
        return BAD_USAGE(error, "--frame makes one picture, a PNG; a film takes --from and --to");
    if ((o->from || o->to >= 0 || o->every) && (o->frame != NO_FRAME || s->kind == MOVIE_STILL))
        return BAD_USAGE(error,
                         "--from, --to and --every are for a film or a series, not one picture");
    s->plan.overwrite = o->overwrite;
    return true;
}

static bool find_place(const Shoot *s, int64_t frame, int64_t *place, WispError *error) {
    const int64_t last = s->source.job->info->frames;
    if (s->source.frames)
        return wisp_frames_find(s->source.frames, frame, place, error);
    *place = frame == -1 ? last : frame;
    return frame <= last ||
           BAD_USAGE(error, "there is no frame %lld; the last is %lld, which --frames changes",
                     (long long)frame, (long long)last);
}

static int64_t frame_at(const Shoot *s, int64_t place, WispError *error) {
    if (s->source.frames)
        wisp_frames_when(s->source.frames, place, &place, &(double){0}, error);
    return place;
}

static int64_t next_place(const Shoot *s, int64_t place) {
    const int every = s->source.job->options->every, step = every ? every : 1;
    return place < s->last && place + step > s->last ? s->last : place + step;
}

static bool make_plan(Shoot *s, const Options *o, WispError *error) {
    const bool single = s->kind == MOVIE_STILL || o->frame != NO_FRAME;
    if (!find_place(s, o->frame == NO_FRAME ? o->to : o->frame, &s->last, error) ||
        !find_place(s, single ? frame_at(s, s->last, error) : o->from, &s->first, error))
        return false;
    if (s->first > s->last)
        return BAD_USAGE(error, "--from must not be after --to");
    MoviePlan *plan = &s->plan;
    plan->inputs = s->source.job->info->inputs;
    plan->first = frame_at(s, s->first, error);
    plan->last = frame_at(s, s->last, error);
    plan->every =
        s->first < s->last ? frame_at(s, next_place(s, s->first), error) - plan->first : 1;
    plan->fps = s->source.job->info->fps / (double)plan->every;
    return error->status == WISP_OK;
}

static bool prepare(Shoot *s, const Options *o, WispError *error) {
    Source *source = &s->source;
    const char *name = o->arguments[0];
    WispNotes notes = {""};
    if (!(wisp_frames_recognise(name) ? source_open_frames(source, o, name, error)
                                      : job_read(source->job, o, name, error)) ||
        !make_plan(s, o, error) || !job_open_engine(source->job, o->threads, error) ||
        !offscreen_open(&s->context, error) || !(s->studio = studio_open(&notes, error)) ||
        !studio_fits(s->plan.width, s->plan.height, error) ||
        !subject_fits(&source->job->info->grid, subject_most_cells(), error))
        return false;
    console_warnings(&notes);
    s->rgb = error_calloc(error, (int64_t)s->plan.width * s->plan.height, 3);
    return s->rgb != NULL;
}

static bool go_to(Shoot *s, int64_t place, WispError *error) {
    Job *job = s->source.job;
    s->source.record = place;
    if (s->source.frames)
        progress_update(&job->bar, place);
    while (job->simulation && wisp_simulation_progress(job->simulation).frame < place)
        if (!job_advance(job, error))
            return false;
    return !console_signal();
}

static bool take_picture(Shoot *s, Movie *movie, WispError *error) {
    const WispView *look = &s->source.look;
    return source_shoot(&s->source, &s->shot, look_parts(look, &s->source.offer), error) &&
           renderer_load(&s->studio->renderer, &s->shot, look, error) &&
           studio_photograph(s->studio, look, s->plan.width, s->plan.height, s->rgb, error) &&
           movie_add(movie, s->shot.frame, s->rgb, error);
}

static void take_pictures(Shoot *s, Movie *movie, WispError *error) {
    Job *job = s->source.job;
    if (!s->source.frames && !job_start(job, NULL, error))
        return;
    console_catch_signals();
    source_adopt(&s->source);
    job->bar = progress_start(job->options, s->last);
    for (int64_t place = s->first;
         place <= s->last && go_to(s, place, error) && take_picture(s, movie, error);
         place = next_place(s, place))
        s->pictures++;
    progress_erase(&job->bar);
}

static void report(const Shoot *s, const Options *o) {
    if (!o->json) {
        printf("%lld picture%s of %d×%d in %s\n", (long long)s->pictures,
               s->pictures == 1 ? "" : "s", s->plan.width, s->plan.height, o->output);
        return;
    }
    json_open_result(wisp_engine_info(s->source.job->engine));
    json_grid(&s->source.offer.grid);
    json_number("pictures", (double)s->pictures);
    json_number("width", s->plan.width);
    json_number("height", s->plan.height);
    json_text("output", o->output);
}

void command_render(const Options *options, WispError *error) {
    Job job = {0};
    Shoot s = {.source.job = &job};
    Movie *movie = read_flags(&s, options, error) && prepare(&s, options, error)
                       ? movie_open(options->output, &s.plan, error)
                       : NULL;
    if (movie)
        take_pictures(&s, movie, error);
    if (movie_close(movie, error) && error->status == WISP_OK)
        report(&s, options);
    if (job.simulation)
        job_judge(&job, error);
    source_free_shot(&s.source, &s.shot);
    source_close(&s.source);
    studio_close(s.studio);
    offscreen_close(&s.context);
    free(s.rgb);
    job_close(&job);
}
