/* A window with an OpenGL 3.3 context. Main thread only, except for window_bind_shared_context. */
#ifndef WISP_RENDER_UI_WINDOW_H
#define WISP_RENDER_UI_WINDOW_H

#include "base/error.h"
#include "render/ui/input.h"

typedef struct Window Window;
typedef void InputHandler(void *data, const Input *input);

/* It stays hidden until its first picture. With no display, this is WISP_UNAVAILABLE. */
Window *window_open(InputHandler *handler, void *data, WispError *error);
void window_close(Window *w);
void window_hide(Window *w);

typedef struct {
    int width, height;   /* in pixels; 0 while it is minimised */
    float content_scale; /* 2 on a HiDPI screen */
} WindowSize;

WindowSize window_size(const Window *w);
void window_present(Window *w, const char *title);

/* Passes input to the handler until clock_seconds() reaches `until`. */
void window_process_events(double until);

/* Makes a second context that shares the window's buffers. */
bool window_create_shared_context(Window *w);

/* Makes the shared context current on the calling thread, or releases it. */
void window_bind_shared_context(Window *w, bool bind);

#endif
