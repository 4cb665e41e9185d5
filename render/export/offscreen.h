/* An OpenGL 3.3 context that needs no display, through EGL. */
#ifndef WISP_RENDER_EXPORT_OFFSCREEN_H
#define WISP_RENDER_EXPORT_OFFSCREEN_H

#include "base/error.h"

typedef struct {
    void *display, *context;
} Offscreen;

/* Creates the context and makes it current: on a GPU if there is one, and else in software. */
bool offscreen_open(Offscreen *o, WispError *error);
void offscreen_close(Offscreen *o);

#endif
