/* Studio: the renderer and the lettering together, for a window or for a file. */
#ifndef WISP_RENDER_COMPOSITOR_H
#define WISP_RENDER_COMPOSITOR_H

#include "render/ui/draw2d.h"
#include "render/volume/renderer.h"

typedef struct {
    Renderer renderer;
    Draw2d draw2d;
    Texture capture_texture;
    GLuint framebuffer;
} Compositor;

/* In the current context. It works without a font too, and then adds a note. */
Compositor *compositor_open(WispNotes *notes, WispError *error);
void compositor_close(Compositor *c);

bool compositor_check_size(int width, int height, WispError *error);

/* Draws the picture and any colour bar. More may be sketched on it, up to a sketch_end. */
bool compositor_draw(Compositor *c, const WispView *view, Canvas canvas, int text_pixels,
                     WispError *error);

/* At its best, as sRGB bytes [height][width][3] from the top row down. */
bool compositor_capture(Compositor *c, const WispView *view, int width, int height, bool draft,
                        unsigned char *rgb, WispError *error);

#endif
