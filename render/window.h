/* The window: drag to orbit, scroll to zoom, Esc to close. For the main thread only. */
#ifndef WISP_RENDER_WINDOW_H
#define WISP_RENDER_WINDOW_H

#include "base/error.h"

typedef struct Window Window;

/* For a density, particles, or both. It appears with its first frame. With no display or no
 * OpenGL 3.3, this is WISP_UNAVAILABLE. */
Window *window_open(const WispGrid *grid, bool density, int particles, WispError *error);
void window_close(Window *w);
void window_hide(Window *w);

/* Takes what it was opened for, as [nz][ny][nx] and [particles][3], and may overwrite them. */
void window_show(Window *w, void *density, void *positions, WispPrecision precision,
                 const char *title);

/* Draws what has changed, and takes input until the next picture is due. False once it is closed.
 */
bool window_draw(Window *w);

#endif
