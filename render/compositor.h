/* Compositor: draws the scene and its 2D overlays, for a window or for a file. */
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

/* Uses the current OpenGL context. Without a font it still works, and adds a note. */
Compositor *compositor_open(WispNotes *notes, WispError *error);
void compositor_close(Compositor *c);

bool compositor_check_size(int width, int height, WispError *error);

/* Draws the scene and any colour bar. The caller may add to `draw2d`, and must then call
 * draw2d_end. */
bool compositor_draw(Compositor *c, const WispView *view, Canvas canvas, int text_pixels,
                     WispError *error);

/* Draws offscreen at the view's quality, and reads the pixels back. Linear ones have no colour bar.
 */
bool compositor_capture(Compositor *c, const WispView *view, int width, int height,
                        PixelFormat format, void *pixels, WispError *error);

#endif
