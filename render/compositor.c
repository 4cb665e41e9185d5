#include "render/compositor.h"

#include <stdlib.h>

#include "base/text.h"
#include "render/ui/overlay.h"

Compositor *compositor_open(WispNotes *notes, WispError *error) {
    Compositor *c = error_calloc(error, 1, sizeof *c);
    WispError no_font = {0};
    if (c && !font_open(&c->draw2d.font, &no_font))
        text_append(notes->text, sizeof notes->text, "%s\n", no_font.message);
    return c;
}

void compositor_close(Compositor *c) {
    if (c)
        font_close(&c->draw2d.font);
    free(c);
}

bool compositor_check_size(int width, int height, WispError *error) {
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    return (width <= most && height <= most) ||
           error_set(error, WISP_BAD_INPUT, "OpenGL here draws at most %d pixels along a side",
                     most);
}

bool compositor_draw(Compositor *c, const WispView *view, Canvas canvas, int text_pixels,
                     WispError *error) {
    if (!renderer_draw(&c->renderer, view, canvas, error) ||
        !draw2d_begin(&c->draw2d, canvas.width, canvas.height, text_pixels, error))
        return false;
    if (c->renderer.layers & WISP_LAYER_SLICE)
        overlay_legend(&c->draw2d, &c->renderer.legend);
    return true;
}

bool compositor_capture(Compositor *c, const WispView *view, int width, int height,
                        PixelFormat format, void *pixels, WispError *error) {
    texture_bind(&c->capture_texture, UNIT_ANY, GL_RGBA8, (int[3]){width, height});
    texture_set_as_target(&c->capture_texture, &c->framebuffer);
    const Canvas canvas = {c->framebuffer, width, height, 1, view->quality, .format = format};
    Renderer *r = &c->renderer;
    if (format == PIXELS_LINEAR)
        return renderer_draw(r, view, canvas, error) &&
               film_read_linear(&r->film, longest_side(&r->textures.contents.grid), pixels,
                                error) &&
               context_check("read the picture", error);
    const int text_pixels = (int)fmax(fmin(width, height) / 50, width < 200 ? 7 : 10);
    if (!compositor_draw(c, view, canvas, text_pixels, error))
        return false;
    draw2d_end(&c->draw2d);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, format == PIXELS_RGBA ? GL_RGBA : GL_RGB,
                     GL_UNSIGNED_BYTE,
                     (char *)pixels + (size_t)row * (size_t)width * pixel_bytes(format));
    return context_check("read the picture", error);
}
