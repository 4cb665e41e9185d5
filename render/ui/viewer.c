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
    Compositor *compositor;
    Controls controls;
    WispView drawn_view;
    FramePacing pacing;
    int64_t frame, pictures;
    Rate picture_rate;
    bool has_view, has_snapshot, is_stale, is_refined;
    double drawn, changed, touched, stirred; /* in clock_seconds() */
    char note[1024], error_text[2048];
    double note_ends;
};

static void handle_input(void *data, const Input *input) {
    Viewer *v = data;
    if (v->has_view && controls_handle_input(&v->controls, input)) {
        v->is_stale = true;
        v->touched = clock_seconds();
    }
}

Viewer *viewer_open(ViewerKind kind, WispError *error) {
    Viewer *v = error_calloc(error, 1, sizeof *v);
    WispNotes notes = {""};
    if (!v || !(v->window = window_open(handle_input, v, error)) ||
        !(v->compositor = compositor_open(&notes, error))) {
        viewer_close(v);
        return NULL;
    }
    if (*notes.text)
        fprintf(stderr, "wisp: warning: %s", notes.text);
    v->kind = kind;
    v->controls.is_playback = kind == VIEWER_OF_FILE;
    v->pacing = frame_pacing_start(context_is_software());
    return v;
}

void viewer_close(Viewer *v) {
    if (!v)
        return;
    compositor_close(v->compositor);
    window_close(v->window);
    free(v);
}

Window *viewer_window(const Viewer *v) {
    return v->window;
}

int64_t viewer_pictures(const Viewer *v) {
    return v->pictures;
}

/* It compares bits, since NaN is a valid value here. */
static bool are_same(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

/* Keeps the user's `current` value if the scene's has not changed from `initial`. */
static void keep_if_same(void *now, const void *current, const void *initial, size_t bytes) {
    if (are_same(now, initial, bytes))
        memcpy(now, current, bytes);
}

void viewer_set_view(Viewer *v, const WispView *view, const SceneNumbers *numbers,
                     const SceneContents *contents) {
    Controls *c = &v->controls;
    const WispView current = c->view, *initial = &c->initial_view;
    c->view = *view;
    if (v->has_view && contents->grid.dimensions == c->contents.grid.dimensions) {
        /* The members before `target` are compared apart from it, since it moves with the box. */
        keep_if_same(&c->view.camera, &current.camera, &initial->camera,
                     offsetof(__typeof__(current.camera), target));
        keep_if_same(c->view.camera.target, current.camera.target, initial->camera.target,
                     sizeof current.camera.target);
        if (view->camera_moves &&
            !are_same(&current.camera, &initial->camera, sizeof current.camera))
            c->view.camera = current.camera;
        keep_if_same(&c->view.slice, &current.slice, &initial->slice, sizeof current.slice);
        keep_if_same(&c->view.layers, &current.layers, &initial->layers, sizeof current.layers);
    }
    c->initial_view = *view;
    c->contents = *contents;
    sliders_set(&c->sliders, numbers, &contents->grid);
    v->has_view = true;
}

void viewer_pause(Viewer *v, bool paused) {
    v->controls.requests.paused = paused;
}

void viewer_note(Viewer *v, const char *text) {
    text_format(v->note, sizeof v->note, "%s", text);
    v->note_ends = clock_seconds() + NOTE_SECONDS;
    v->is_stale = true;
}

bool viewer_show(Viewer *v, const Snapshot *snapshot, WispError *error) {
    v->frame = snapshot->frame;
    v->controls.time = snapshot->time;
    v->has_snapshot = v->is_stale = true;
    return renderer_load(&v->compositor->renderer, snapshot, &v->controls.view, error);
}

static void draw_overlays(Viewer *v, const Caption *caption) {
    Controls *c = &v->controls;
    Draw2d *s = &v->compositor->draw2d;
    sliders_draw(&c->sliders, s);
    char status[512] = "";
    if (caption->engine)
        text_format(status, sizeof status, "%s: %s\n", caption->engine, caption->device);
    text_append(status, sizeof status, "%s  frame %lld  t = %.2f s%s\n",
                text_of_grid(&c->contents.grid).text, (long long)v->frame, c->time,
                c->requests.paused ? "  paused" : "");
    if (caption->engine)
        text_append(status, sizeof status, "%.0f steps/s  ", caption->steps_per_second);
    text_append(status, sizeof status, "%.0f frames/s  H: keys  P: sliders",
                rate_of_count(&v->picture_rate, (double)v->pictures));
    int top = overlay_panel(s, 0, PANEL_STATUS, c->hides_text ? "" : status);
    top = overlay_panel(s, top, PANEL_ERROR, v->error_text);
    top = overlay_panel(s, top, PANEL_NOTE, c->hides_text ? "" : v->note);
    overlay_panel(s, top, PANEL_HELP, c->shows_help ? controls_help(c) : "");
    if (c->is_playback && !c->hides_text)
        overlay_timeline(s, caption->position);
}

static void present(Viewer *v, const Caption *caption) {
    const Controls *c = &v->controls;
    char title[512];
    text_format(title, sizeof title, "wisp: %.300s, %s%s%s, frame %lld, t = %.2f s%s",
                caption->name, text_of_grid(&c->contents.grid).text, caption->engine ? " on " : "",
                caption->engine ? caption->engine : "", (long long)v->frame, c->time,
                c->requests.paused ? ", paused" : "");
    window_present(v->window, title);
    v->pictures++;
}

/* Keeps the previous layers and slice until the fields that the new view needs have arrived. After
 * a failure they never do. */
static const WispView *view_to_draw(Viewer *v) {
    const Controls *c = &v->controls;
    const WispView before = v->drawn_view;
    v->drawn_view = c->view;
    if (v->pictures > 0 &&
        view_settings_parts(&c->view, &c->contents) & ~v->compositor->renderer.textures.parts) {
        v->drawn_view.layers = before.layers;
        v->drawn_view.slice = before.slice;
    }
    return &v->drawn_view;
}

static bool draw(Viewer *v, const Caption *caption, WindowSize size, bool still, WispError *error) {
    const float scale = frame_pacing_scale(&v->pacing, size.width, size.height, still);
    const Canvas canvas = {0,
                           size.width,
                           size.height,
                           scale,
                           v->pacing.software ? WISP_QUALITY_DRAFT : WISP_QUALITY_NORMAL,
                           .is_live = true};
    if (!compositor_draw(v->compositor, view_to_draw(v), canvas,
                         (int)round(TEXT_PIXELS * (double)size.content_scale), error))
        return false;
    draw_overlays(v, caption);
    draw2d_end(&v->compositor->draw2d);
    const double before = clock_seconds(); /* a GPU's swap only waits for the screen */
    present(v, caption);
    if (!still)
        frame_pacing_update(&v->pacing, (double)(scale * scale) * size.width * size.height,
                            (v->pacing.software ? clock_seconds() : before) - v->drawn,
                            v->compositor->renderer.seconds);
    return true;
}

static void handle_print_and_screenshot(Viewer *v, WindowSize size, FILE *out) {
    Controls *c = &v->controls;
    if (c->wants_print) {
        view_settings_print(&c->view, &c->contents.grid, out);
        viewer_note(v, "the view is printed in the terminal");
    }
    if (c->wants_screenshot) {
        ShortText name;
        WispError failure = {0};
        if (screenshot_save(v->compositor, &c->view, size.width, size.height, &name, &failure))
            text_format(failure.message, sizeof failure.message, "saved %s", name.text);
        fprintf(stderr, "wisp: %s\n", failure.message);
        viewer_note(v, failure.message);
    }
    c->wants_print = c->wants_screenshot = false;
}

/* A paused picture is drawn once more after a moment, at a higher resolution. */
bool viewer_draw(Viewer *v, const Caption *caption, FILE *out, WispError *error) {
    const WindowSize size = window_size(v->window);
    const bool visible = v->has_snapshot && size.width > 0 && size.height > 0;
    if (visible)
        handle_print_and_screenshot(v, size, out);
    const double now = v->drawn = clock_seconds();
    if (strcmp(v->error_text, caption->error_text) != 0 || (*v->note && now > v->note_ends)) {
        text_format(v->error_text, sizeof v->error_text, "%s", caption->error_text);
        v->note[now > v->note_ends ? 0 : strlen(v->note)] = '\0';
        v->is_stale = true;
    }
    const bool still = !v->is_stale && v->controls.requests.paused && now > v->changed + 0.4;
    if (!visible || !(v->is_stale || (still && !v->is_refined)))
        return true;
    v->changed = now;
    v->is_stale = false;
    v->is_refined = still;
    return draw(v, caption, size, still, error);
}

UserRequests viewer_process_input(Viewer *v) {
    Controls *c = &v->controls;
    const bool favours_simulation = v->kind == VIEWER_OF_RUN && !c->requests.paused;
    const double soonest = v->drawn + frame_pacing_interval(&v->pacing, false);
    window_process_events(soonest);
    while (clock_seconds() < v->drawn + frame_pacing_interval(&v->pacing, favours_simulation) &&
           clock_seconds() > v->touched + 1 && c->drag == DRAG_NONE)
        window_process_events(clock_seconds() + 0.02);
    controls_stir(c, clock_seconds() - v->stirred);
    v->stirred = clock_seconds();
    c->requests.parts = view_settings_parts(&c->view, &c->contents);
    const UserRequests taken = c->requests;
    c->requests = (UserRequests){.paused = taken.paused};
    return taken;
}
