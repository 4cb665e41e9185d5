#include "render/ui/viewer.h"

#include <stdlib.h>
#include <string.h>

#include "base/rate.h"
#include "render/export/screenshot.h"
#include "render/ui/frame_pacing.h"
#include "render/ui/overlay.h"
#include "render/volume/view_settings.h"

static const double NOTE_SECONDS = 5, TEXT_PIXELS = 13;

struct Viewer {
    ViewerKind kind;
    Window *window;
    Studio *studio;
    Controls controls;
    WispView drawn_look;
    Effort effort;
    int64_t frame, pictures;
    Rate picture_rate;
    bool has_look, has_shot, is_stale, is_refined;
    double drawn, changed, touched, stirred; /* times of the clock */
    char note[1024], trouble[2048];
    double note_ends;
};

static void take_input(void *data, const Input *input) {
    Viewer *v = data;
    if (v->has_look && controls_take(&v->controls, input)) {
        v->is_stale = true;
        v->touched = clock_seconds();
    }
}

Viewer *viewer_open(ViewerKind kind, WispError *error) {
    Viewer *v = error_calloc(error, 1, sizeof *v);
    WispNotes notes = {""};
    if (!v || !(v->window = window_open(take_input, v, error)) ||
        !(v->studio = studio_open(&notes, error))) {
        viewer_close(v);
        return NULL;
    }
    if (*notes.text)
        fprintf(stderr, "wisp: warning: %s", notes.text);
    v->kind = kind;
    v->controls.plays = kind == VIEWER_OF_FILE;
    v->effort = effort_start(context_is_software());
    return v;
}

void viewer_close(Viewer *v) {
    if (!v)
        return;
    studio_close(v->studio);
    window_close(v->window);
    free(v);
}

Window *viewer_window(const Viewer *v) {
    return v->window;
}

int64_t viewer_pictures(const Viewer *v) {
    return v->pictures;
}

/* Bit for bit, since NaN is a value here. */
static void keep_if_same(void *now, const void *held, const void *first, size_t bytes) {
    if (memcmp(now, first, bytes) == 0)
        memcpy(now, held, bytes);
}

void viewer_set_look(Viewer *v, const WispView *look, const Offer *offer) {
    Controls *c = &v->controls;
    const WispView held = c->look, *first = &c->first_look;
    c->look = *look;
    if (v->has_look && offer->grid.dimensions == c->offer.grid.dimensions) {
        /* Its angles and its zoom come before its target, which moves with the box. */
        keep_if_same(&c->look.camera, &held.camera, &first->camera,
                     offsetof(__typeof__(held.camera), target));
        keep_if_same(c->look.camera.target, held.camera.target, first->camera.target,
                     sizeof held.camera.target);
        keep_if_same(&c->look.slice, &held.slice, &first->slice, sizeof held.slice);
        keep_if_same(&c->look.layers, &held.layers, &first->layers, sizeof held.layers);
    }
    c->first_look = *look;
    c->offer = *offer;
    v->has_look = true;
}

void viewer_pause(Viewer *v, bool paused) {
    v->controls.wishes.paused = paused;
}

void viewer_note(Viewer *v, const char *text) {
    text_format(v->note, sizeof v->note, "%s", text);
    v->note_ends = clock_seconds() + NOTE_SECONDS;
    v->is_stale = true;
}

bool viewer_show(Viewer *v, const Shot *shot, WispError *error) {
    v->frame = shot->frame;
    v->controls.time = shot->time;
    v->has_shot = v->is_stale = true;
    return renderer_load(&v->studio->renderer, shot, &v->controls.look, error);
}

static void write_over(Viewer *v, const Caption *caption) {
    const Controls *c = &v->controls;
    Sketch *s = &v->studio->sketch;
    char status[512] = "";
    if (caption->engine)
        text_format(status, sizeof status, "%s: %s\n", caption->engine, caption->device);
    text_append(status, sizeof status, "%s  frame %lld  t = %.2f s%s\n",
                text_of_grid(&c->offer.grid).text, (long long)v->frame, c->time,
                c->wishes.paused ? "  paused" : "");
    if (caption->engine)
        text_append(status, sizeof status, "%.0f steps/s  ", caption->steps_per_second);
    text_append(status, sizeof status, "%.0f frames/s  H: keys",
                rate_of_count(&v->picture_rate, (double)v->pictures));
    int top = overlay_panel(s, 0, PANEL_STATUS, c->hides_text ? "" : status);
    top = overlay_panel(s, top, PANEL_TROUBLE, v->trouble);
    top = overlay_panel(s, top, PANEL_NOTE, c->hides_text ? "" : v->note);
    overlay_panel(s, top, PANEL_HELP, c->shows_help ? controls_help(c) : "");
    if (c->plays && !c->hides_text)
        overlay_timeline(s, caption->share);
}

static void present(Viewer *v, const Caption *caption) {
    const Controls *c = &v->controls;
    char title[512];
    text_format(title, sizeof title, "wisp: %.300s, %s%s%s, frame %lld, t = %.2f s%s",
                caption->name, text_of_grid(&c->offer.grid).text, caption->engine ? " on " : "",
                caption->engine ? caption->engine : "", (long long)v->frame, c->time,
                c->wishes.paused ? ", paused" : "");
    window_present(v->window, title);
    v->pictures++;
}

/* Until a field arrives, which after a failure it never does, the last picture's look stays. */
static const WispView *look_to_draw(Viewer *v) {
    const Controls *c = &v->controls;
    const WispView before = v->drawn_look;
    v->drawn_look = c->look;
    if (v->pictures > 0 && look_parts(&c->look, &c->offer) & ~v->studio->renderer.subject.parts) {
        v->drawn_look.layers = before.layers;
        v->drawn_look.slice = before.slice;
    }
    return &v->drawn_look;
}

static bool draw(Viewer *v, const Caption *caption, WindowSize size, bool still, WispError *error) {
    const float scale = effort_scale(&v->effort, size.width, size.height, still);
    const Canvas canvas = {0, size.width, size.height, scale, v->effort.software};
    if (!studio_draw(v->studio, look_to_draw(v), canvas,
                     (int)round(TEXT_PIXELS * (double)size.density), error))
        return false;
    write_over(v, caption);
    sketch_end(&v->studio->sketch);
    const double before = clock_seconds(); /* a GPU's swap only waits for the screen */
    present(v, caption);
    if (!still)
        effort_learn(&v->effort, (double)(scale * scale) * size.width * size.height,
                     (v->effort.software ? clock_seconds() : before) - v->drawn,
                     v->studio->renderer.seconds);
    return true;
}

static void grant_wants(Viewer *v, WindowSize size, FILE *out) {
    Controls *c = &v->controls;
    if (c->wants_print) {
        look_print(&c->look, &c->offer.grid, out);
        viewer_note(v, "the view is printed in the terminal");
    }
    if (c->wants_screenshot) {
        Phrase name;
        WispError failure = {0};
        if (screenshot_save(v->studio, &c->look, size.width, size.height, &name, &failure))
            text_format(failure.message, sizeof failure.message, "saved %s", name.text);
        fprintf(stderr, "wisp: %s\n", failure.message);
        viewer_note(v, failure.message);
    }
    c->wants_print = c->wants_screenshot = false;
}

/* A picture that has stood for a moment is drawn once more, finer. */
bool viewer_draw(Viewer *v, const Caption *caption, FILE *out, WispError *error) {
    const WindowSize size = window_size(v->window);
    const bool visible = v->has_shot && size.width > 0 && size.height > 0;
    if (visible)
        grant_wants(v, size, out);
    const double now = v->drawn = clock_seconds();
    if (strcmp(v->trouble, caption->trouble) != 0 || (*v->note && now > v->note_ends)) {
        text_format(v->trouble, sizeof v->trouble, "%s", caption->trouble);
        v->note[now > v->note_ends ? 0 : strlen(v->note)] = '\0';
        v->is_stale = true;
    }
    const bool still = !v->is_stale && v->controls.wishes.paused && now > v->changed + 0.4;
    if (!visible || !(v->is_stale || (still && !v->is_refined)))
        return true;
    v->changed = now;
    v->is_stale = false;
    v->is_refined = still;
    return draw(v, caption, size, still, error);
}

Wishes viewer_listen(Viewer *v) {
    Controls *c = &v->controls;
    const bool yields = v->kind == VIEWER_OF_RUN && !c->wishes.paused;
    const double soonest = v->drawn + effort_interval(&v->effort, false);
    window_listen(soonest);
    while (clock_seconds() < v->drawn + effort_interval(&v->effort, yields) &&
           clock_seconds() > v->touched + 1 && c->drag == DRAG_NONE)
        window_listen(clock_seconds() + 0.02);
    controls_stir(c, clock_seconds() - v->stirred);
    v->stirred = clock_seconds();
    c->wishes.parts = look_parts(&c->look, &c->offer);
    const Wishes taken = c->wishes;
    c->wishes = (Wishes){.paused = taken.paused};
    return taken;
}
