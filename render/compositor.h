/* Studio: the renderer and the lettering together, for a window or for a file. */
#ifndef WISP_RENDER_COMPOSITOR_H
#define WISP_RENDER_COMPOSITOR_H

#include "render/ui/draw2d.h"
#include "render/volume/renderer.h"

typedef struct {
    Renderer renderer;
    Sketch sketch;
    Texture plate;
    GLuint framebuffer;
} Studio;

/* In the current context. It works without a font too, and then adds a note. */
Studio *studio_open(WispNotes *notes, WispError *error);
void studio_close(Studio *s);

bool studio_fits(int width, int height, WispError *error);

/* Draws the picture and any colour bar. More may be sketched on it, up to a sketch_end. */
bool studio_draw(Studio *s, const WispView *look, Canvas canvas, int text_pixels, WispError *error);

/* At its best, as sRGB bytes [height][width][3] from the top row down. */
bool studio_photograph(Studio *s, const WispView *look, int width, int height, unsigned char *rgb,
                       WispError *error);

#endif
