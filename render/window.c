#include "render/window.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/fields.h"
#include "render/context.h"
#include "render/points.h"
#include "render/volume.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

struct Window {
    GLFWwindow *glfw;
    Volume volume;
    Points points; /* with a count of 0 if there are none */
    Camera camera;
    double cursor[2];
    bool has_volume, has_frame, stale;
    double interval; /* between pictures, in seconds */
    double due;      /* the time of the next picture */
};

static void on_cursor(GLFWwindow *glfw, double x, double y) {
    static const double RADIANS_PER_PIXEL = 0.008;
    Window *w = glfwGetWindowUserPointer(glfw);
    if (glfwGetMouseButton(glfw, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
        camera_orbit(&w->camera, (float)(RADIANS_PER_PIXEL * (w->cursor[0] - x)),
                     (float)(RADIANS_PER_PIXEL * (y - w->cursor[1])));
        w->stale = true;
    }
    w->cursor[0] = x;
    w->cursor[1] = y;
}

static void on_scroll(GLFWwindow *glfw, double sideways, double steps) {
    (void)sideways;
    Window *w = glfwGetWindowUserPointer(glfw);
    camera_zoom(&w->camera, (float)steps);
    w->stale = true;
}

static void on_key(GLFWwindow *glfw, int key, int code, int action, int modifiers) {
    (void)code, (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        glfwSetWindowShouldClose(glfw, GLFW_TRUE);
}

static void on_refresh(GLFWwindow *glfw) {
    ((Window *)glfwGetWindowUserPointer(glfw))->stale = true;
}

static bool unavailable(const char *what, WispError *error) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return error_set(error, WISP_UNAVAILABLE, "there is no %s (%s)", what,
                     cause ? cause : "no cause given");
}

static bool create(Window *w, WispError *error) {
    if (!glfwInit())
        return unavailable("display", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    if (!(w->glfw = glfwCreateWindow(800, 720, "wisp", NULL, NULL)))
        return unavailable("display with OpenGL 3.3", error);
    glfwMakeContextCurrent(w->glfw);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(w->glfw, w);
    glfwSetCursorPosCallback(w->glfw, on_cursor);
    glfwSetScrollCallback(w->glfw, on_scroll);
    glfwSetKeyCallback(w->glfw, on_key);
    glfwSetWindowRefreshCallback(w->glfw, on_refresh);
    return true;
}

Window *window_open(const WispGrid *grid, bool density, int particles, WispError *error) {
    Window *w = error_calloc(error, 1, sizeof *w);
    if (w && create(w, error) && (!density || volume_init(&w->volume, grid, error)) &&
        (particles == 0 || points_init(&w->points, grid, particles, error))) {
        w->has_volume = density;
        w->interval = context_is_software() ? 1.0 / 10 : 1.0 / 120;
        w->camera = camera_framing(grid);
        return w;
    }
    window_close(w);
    return NULL;
}

void window_close(Window *w) {
    if (w)
        glfwTerminate();
    free(w);
}

void window_hide(Window *w) {
    glfwHideWindow(w->glfw);
}

/* Narrows doubles in place. */
static const float *as_floats(void *reals, int64_t count, WispPrecision precision) {
    char *values = reals;
    for (int64_t n = 0; precision == WISP_F64 && n < count; n++) {
        double wide;
        memcpy(&wide, values + n * sizeof wide, sizeof wide);
        const float narrow = (float)wide;
        memcpy(values + n * sizeof narrow, &narrow, sizeof narrow);
    }
    return reals;
}

void window_show(Window *w, void *density, void *positions, WispPrecision precision,
                 const char *title) {
    if (w->has_volume)
        volume_load(&w->volume,
                    as_floats(density, field_count(&w->volume.grid, WISP_DENSITY), precision));
    if (w->points.count > 0)
        points_load(&w->points, as_floats(positions, 3 * (int64_t)w->points.count, precision));
    glfwSetWindowTitle(w->glfw, title);
    if (!w->has_frame)
        glfwShowWindow(w->glfw);
    w->has_frame = w->stale = true;
}

static void draw_picture(Window *w, int width, int height) {
    static const float BACKDROP[4] = {0.05f, 0.06f, 0.09f, 1};
    if (w->has_volume)
        volume_draw(&w->volume, &w->camera, width, height);
    else
        glClearBufferfv(GL_COLOR, 0, BACKDROP);
    if (w->points.count > 0)
        points_draw(&w->points, &w->camera, width, height);
}

bool window_draw(Window *w) {
    int width, height;
    glfwGetFramebufferSize(w->glfw, &width, &height);
    if (w->has_frame && w->stale && width > 0 && height > 0) {
        draw_picture(w, width, height);
        glfwSwapBuffers(w->glfw);
        w->stale = false;
    }
    glfwPollEvents();
    for (double left; (left = w->due - clock_seconds()) > 0;)
        glfwWaitEventsTimeout(left);
    w->due = clock_seconds() + w->interval;
    return !glfwWindowShouldClose(w->glfw);
}
