#include "render/ui/window.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

struct Window {
    GLFWwindow *glfw, *shared_context;
    InputHandler *handler;
    void *data;
    double cursor[2]; /* at the event being handled; GLFW would give the latest */
    bool shown;
};

static void send(GLFWwindow *glfw, Input input) {
    const Window *w = glfwGetWindowUserPointer(glfw);
    int width, height;
    glfwGetWindowSize(glfw, &width, &height);
    input.at[0] = (float)(2 * w->cursor[0] / fmax(width, 1) - 1);
    input.at[1] = (float)(1 - 2 * w->cursor[1] / fmax(height, 1));
    input.aspect = (float)(fmax(width, 1) / fmax(height, 1));
    w->handler(w->data, &input);
}

static void on_cursor(GLFWwindow *glfw, double x, double y) {
    Window *w = glfwGetWindowUserPointer(glfw);
    w->cursor[0] = x;
    w->cursor[1] = y;
    send(glfw, (Input){.kind = INPUT_MOVE});
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) /* such as back and forward */
        return;
    send(glfw, (Input){action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE, button,
                       modifiers & GLFW_MOD_SHIFT, .control = modifiers & GLFW_MOD_CONTROL});
}

static void on_scroll(GLFWwindow *glfw, double sideways, double steps) {
    (void)sideways;
    send(glfw, (Input){INPUT_WHEEL, .steps = steps});
}

/* Letters come as characters, so that they follow the keyboard's layout. */
static void on_character(GLFWwindow *glfw, unsigned code) {
    if (code < 128)
        send(glfw, (Input){INPUT_KEY, .code = tolower((int)code)});
}

static void on_key(GLFWwindow *glfw, int key, int code, int action, int modifiers) {
    static const int keys[][2] = {{GLFW_KEY_ESCAPE, KEY_QUIT}, {GLFW_KEY_LEFT, KEY_LEFT},
                                  {GLFW_KEY_RIGHT, KEY_RIGHT}, {GLFW_KEY_UP, KEY_UP},
                                  {GLFW_KEY_DOWN, KEY_DOWN},   {GLFW_KEY_HOME, KEY_HOME},
                                  {GLFW_KEY_END, KEY_END}};
    (void)code, (void)modifiers;
    for (int n = 0; n < COUNT_OF(keys); n++)
        if (key == keys[n][0] && action != GLFW_RELEASE)
            send(glfw, (Input){INPUT_KEY, .code = keys[n][1]});
}

static void on_close(GLFWwindow *glfw) {
    send(glfw, (Input){INPUT_KEY, .code = KEY_QUIT});
}

static void on_refresh(GLFWwindow *glfw) {
    send(glfw, (Input){.kind = INPUT_EXPOSE});
}

static void on_resize(GLFWwindow *glfw, int width, int height) {
    (void)width, (void)height;
    on_refresh(glfw);
}

static bool unavailable(const char *what, WispError *error) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return error_set(error, WISP_UNAVAILABLE, "there is no %s (%s)", what,
                     cause ? cause : "no cause given");
}

static bool create(Window *w, WispError *error) {
    /* Without any of these, Wayland's library would print an error of its own. */
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY") && !getenv("XDG_RUNTIME_DIR"))
        return error_set(error, WISP_UNAVAILABLE,
                         "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)");
    if (!glfwInit())
        return unavailable("display", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    if (!(w->glfw = glfwCreateWindow(800, 720, "wisp", NULL, NULL)))
        return unavailable("display with OpenGL 3.3", error);
    glfwMakeContextCurrent(w->glfw);
    /* On Wayland, a swap that waits for the screen never returns while the window is hidden. Its
     * compositors show no tearing anyway. */
    glfwSwapInterval(getenv("WAYLAND_DISPLAY") || !getenv("DISPLAY") ? 0 : 1);
    glfwSetWindowUserPointer(w->glfw, w);
    glfwSetCursorPosCallback(w->glfw, on_cursor);
    glfwSetMouseButtonCallback(w->glfw, on_button);
    glfwSetScrollCallback(w->glfw, on_scroll);
    glfwSetCharCallback(w->glfw, on_character);
    glfwSetKeyCallback(w->glfw, on_key);
    glfwSetWindowCloseCallback(w->glfw, on_close);
    glfwSetWindowRefreshCallback(w->glfw, on_refresh);
    glfwSetFramebufferSizeCallback(w->glfw, on_resize);
    return true;
}

Window *window_open(InputHandler *handler, void *data, WispError *error) {
    Window *w = error_calloc(error, 1, sizeof *w);
    if (!w)
        return NULL;
    *w = (Window){.handler = handler, .data = data};
    if (create(w, error))
        return w;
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

WindowSize window_size(const Window *w) {
    WindowSize size = {0};
    if (!glfwGetWindowAttrib(w->glfw, GLFW_ICONIFIED))
        glfwGetFramebufferSize(w->glfw, &size.width, &size.height);
    glfwGetWindowContentScale(w->glfw, &size.content_scale, NULL);
    return size;
}

void window_present(Window *w, const char *title) {
    glfwSetWindowTitle(w->glfw, title);
    if (!w->shown) {
        glfwShowWindow(w->glfw);
        glfwGetCursorPos(w->glfw, &w->cursor[0], &w->cursor[1]);
    }
    w->shown = true;
    glfwSwapBuffers(w->glfw);
}

void window_process_events(double until) {
    glfwPollEvents();
    for (double left; (left = until - clock_seconds()) > 0;)
        glfwWaitEventsTimeout(left);
}

bool window_create_shared_context(Window *w) {
    w->shared_context = glfwCreateWindow(1, 1, "", NULL, w->glfw);
    return w->shared_context != NULL;
}

void window_bind_shared_context(Window *w, bool bind) {
    glfwMakeContextCurrent(bind ? w->shared_context : NULL);
}
