#include "render/ui/controls.h"

#include <string.h>

#include "base/text.h"
#include "render/volume/camera.h"

static const double DEGREES_PER_HALF_HEIGHT = 165;
static const double STIR_RADIUS = 0.05,
                    /* The radius and the top speed, in longest sides of the box, and those per
                     * second. */
    STIR_SPEED = 1.5;
static const float TIMELINE_TOP = -0.92f;

#define VIEW_HELP                                     \
    "drag         orbit; in 2D, as right-drag\n"      \
    "shift-drag   pan; the middle button does too\n"  \
    "wheel        zoom\n"                             \
    "0            the scene's own view\n"             \
    "F            next field\n"                       \
    "X Y Z  ↑ ↓   turn the slice, and move it\n"  \
    "1 2 3        smoke, obstacles, particles\n"      \
    "4 5 6        slice, floor, box\n"                \
    "P            the panel of sliders\n"             \
    "S  W         save a screenshot; the scene\n"     \
    "C            print the camera as a view block\n" \
    "T  H         hide the text; this help\n"         \
    "Esc          quit"

const char *controls_help(const Controls *c) {
    return c->is_playback ? "space        pause\n"
                            "← →          one record back, or on\n"
                            "Home End     the first record, or the last\n"
                            "right-drag   scrub; so does the line below\n" VIEW_HELP
                          : "right-drag   stir; so does ctrl-drag\n"
                            "+ shift      stir in more smoke\n"
                            "space  →  R  pause; one frame on; restart\n" VIEW_HELP;
}

static bool is_2d(const Controls *c) {
    return c->contents.grid.dimensions == 2;
}

static double clamped(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

/* Cycles from the smoke through a slice of each available field, and back. */
static void next_field(Controls *c) {
    WispView *view = &c->view;
    const int kinds = WISP_LAYER_SMOKE | WISP_LAYER_SLICE;
    int field = view->layers & WISP_LAYER_SLICE ? view->slice.field + 1 : 0;
    while (field < WISP_SHOW_PARTICLES && !has_part(c->contents.parts, field))
        field++;
    view->layers &= ~kinds;
    if (field == WISP_SHOW_PARTICLES) {
        const int first = c->initial_view.layers & kinds;
        view->layers |= first & WISP_LAYER_SLICE ? WISP_LAYER_SMOKE : first;
        return;
    }
    view->layers |= WISP_LAYER_SLICE;
    view->slice.field = field;
    const bool is_first = field == c->initial_view.slice.field;
    view->slice.low = is_first ? c->initial_view.slice.low : (double)NAN;
    view->slice.high = is_first ? c->initial_view.slice.high : (double)NAN;
    view->slice.colors = is_first ? c->initial_view.slice.colors : -1;
}

/* Moves the slice by `steps` fortieths of the box. On a new axis it starts from the middle. */
static void move_slice(Controls *c, int axis, int steps) {
    const WispGrid *grid = &c->contents.grid;
    const double low = grid->origin[axis], size = (double)grid->cells[axis] * grid->spacing;
    if (is_2d(c))
        return;
    const double from = axis == c->view.slice.axis ? c->view.slice.at : low + size / 2;
    c->view.slice.axis = axis;
    c->view.slice.at = clamped(from + steps * size / 40, low, low + size);
    c->view.layers |= WISP_LAYER_SLICE;
}

static void seek(Controls *c, double position) {
    c->requests.seeks = c->is_playback;
    c->requests.paused |= c->is_playback;
    c->requests.position = clamped(position, 0, 1);
    c->requests.steps = 0;
}

static void handle_view_key(Controls *c, int key) {
    if (key >= '1' && key <= '6')
        c->view.layers ^= 1 << (key - '1') & ~(is_2d(c) ? WISP_LAYER_FLOOR : 0);
    if (key >= 'x' && key <= 'z')
        move_slice(c, key - 'x', 0);
    if (key == KEY_UP || key == KEY_DOWN)
        move_slice(c, c->view.slice.axis, key == KEY_UP ? 1 : -1);
    if (key == 'f')
        next_field(c);
    if (key == '0')
        c->view = c->initial_view;
    c->shows_help ^= key == 'h' || key == '?';
    c->hides_text ^= key == 't';
    c->sliders.is_shown ^= key == 'p' && !c->sliders.held;
    if (key == 'w') {
        c->requests.saves = true;
        c->requests.view = view_settings_changes(&c->view, &c->initial_view, &c->contents.grid);
    }
    c->wants_screenshot |= key == 's';
    c->wants_print |= key == 'c';
}

static void handle_playback_key(Controls *c, int key) {
    const int step =
        (key == KEY_RIGHT || key == '.') - (c->is_playback && (key == KEY_LEFT || key == ','));
    UserRequests *w = &c->requests;
    w->paused = step != 0 || w->paused != (key == ' ');
    w->steps += step;
    w->restart |= key == 'r';
    w->quit |= key == KEY_QUIT;
    if (key == KEY_HOME || key == KEY_END)
        seek(c, key == KEY_END);
}

static Drag drag_of(const Controls *c, const Input *press) {
    const bool left = press->code == BUTTON_LEFT;
    if (press->code == BUTTON_MIDDLE || (left && press->shift && !press->control))
        return DRAG_PAN;
    if (left && !press->control && !is_2d(c) && !(c->is_playback && press->at[1] < TIMELINE_TOP))
        return DRAG_ORBIT;
    return c->is_playback ? DRAG_SCRUB : press->shift ? DRAG_ADD_SMOKE : DRAG_STIR;
}

/* Unprojects a window position to the point that lies `behind` the camera's target, measured in
 * longest sides. In 2D the point is on the scene's plane. */
static void point_under(const Controls *c, const float at[2], float behind, double x[3]) {
    const WispGrid *grid = &c->contents.grid;
    const Camera camera = camera_of(&c->view, grid, c->time, c->pointer.aspect);
    float depth = camera.focus + behind;
    if (is_2d(c))
        depth = (0.5f / (float)longest_cells(grid) - camera.eye[2]) /
                (at[0] * camera.rays[0][2] + at[1] * camera.rays[1][2] + camera.rays[2][2]);
    camera_point(&camera, grid, at, glm_clamp(depth, 0, 1e3f), x);
}

static void move(Controls *c, const float from[2], const float to[2]) {
    WispView *view = &c->view;
    if (c->drag == DRAG_ORBIT) {
        view->camera.yaw -=
            DEGREES_PER_HALF_HEIGHT * (double)((to[0] - from[0]) * c->pointer.aspect);
        view->camera.pitch = clamped(
            view->camera.pitch - DEGREES_PER_HALF_HEIGHT * (double)(to[1] - from[1]), -89, 89);
    } else if (c->drag == DRAG_PAN) {
        double grabbed[3], now[3];
        point_under(c, from, 0, grabbed);
        point_under(c, to, 0, now);
        for (int axis = 0; axis < c->contents.grid.dimensions; axis++)
            view->camera.target[axis] += grabbed[axis] - now[axis];
    } else if (c->drag == DRAG_SCRUB) {
        seek(c, (double)(to[0] + 1) / 2);
    }
}

void requests_tune(UserRequests *requests, const WispNumber *number) {
    int n = 0;
    while (n < requests->tuned && n + 1 < COUNT_OF(requests->numbers) &&
           strcmp(requests->numbers[n].key, number->key) != 0)
        n++;
    requests->numbers[n] = *number;
    requests->tuned += n == requests->tuned;
}

bool controls_handle_input(Controls *c, const Input *input) {
    const Input before = c->pointer;
    const WispNumber *moved;
    c->pointer = *input;
    if (c->drag == DRAG_NONE && sliders_handle_input(&c->sliders, input, &moved)) {
        if (moved)
            requests_tune(&c->requests, moved);
        return true;
    }
    if (input->kind == INPUT_KEY) {
        handle_view_key(c, input->code);
        handle_playback_key(c, input->code);
    } else if (input->kind == INPUT_WHEEL) {
        c->view.camera.zoom = clamped(c->view.camera.zoom * pow(1.1, input->steps), 0.01, 100);
    } else if (input->kind == INPUT_PRESS) {
        c->drag = drag_of(c, input);
        memcpy(c->last_stir_position, input->at, sizeof input->at);
        move(c, input->at, input->at);
    } else if (input->kind == INPUT_RELEASE) {
        controls_stir(c, 0.1); /* a flick may fall between two pictures */
        c->drag = DRAG_NONE;
    } else if (input->kind == INPUT_MOVE) {
        move(c, before.at, input->at);
        return c->drag == DRAG_ORBIT || c->drag == DRAG_PAN;
    }
    return true;
}

/* Stirs with a rod along the line of sight, so that it hits whatever is under the pointer. Smoke is
 * added in a ball at the target's depth. */
void controls_stir(Controls *c, double seconds) {
    if (c->drag != DRAG_STIR && c->drag != DRAG_ADD_SMOKE)
        return;
    const double unit = longest_side(&c->contents.grid);
    const float *at = c->pointer.at, reach = c->drag == DRAG_STIR ? 1.5f : 0;
    WispStir stir = {.radius = fmax(STIR_RADIUS * unit, 1.5 * c->contents.grid.spacing),
                     .density = c->drag == DRAG_ADD_SMOKE};
    double was[3], now[3], travelled = 0;
    point_under(c, c->last_stir_position, 0, was);
    point_under(c, at, 0, now);
    point_under(c, at, -reach, stir.from);
    point_under(c, at, reach, stir.to);
    memcpy(c->last_stir_position, at, sizeof c->last_stir_position);
    for (int axis = 0; axis < 3; axis++)
        travelled = hypot(travelled, now[axis] - was[axis]);
    for (int axis = 0; axis < c->contents.grid.dimensions; axis++)
        stir.velocity[axis] =
            (now[axis] - was[axis]) / fmax(seconds, travelled / (STIR_SPEED * unit));
    if (travelled > 0 || c->drag == DRAG_ADD_SMOKE) {
        c->requests.stirs = true;
        c->requests.stir = stir;
    }
}
