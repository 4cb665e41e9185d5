#include "render/compositor.h"

#include <stdlib.h>

#include "base/text.h"
#include "render/ui/overlay.h"

Studio *studio_open(WispNotes *notes, WispError *error) {
    Studio *s = error_calloc(error, 1, sizeof *s);
    WispError no_font = {0};
    if (s && !font_open(&s->sketch.font, &no_font))
        text_append(notes->text, sizeof notes->text, "%s\n", no_font.message);
    return s;
}

void studio_close(Studio *s) {
    if (s)
        font_close(&s->sketch.font);
    free(s);
}

bool studio_fits(int width, int height, WispError *error) {
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    return (width <= most && height <= most) ||
           error_set(error, WISP_BAD_INPUT, "OpenGL here draws at most %d pixels along a side",
                     most);
}

bool studio_draw(Studio *s, const WispView *look, Canvas canvas, int text_pixels,
                 WispError *error) {
    if (!renderer_draw(&s->renderer, look, canvas, error) ||
        !sketch_begin(&s->sketch, canvas.width, canvas.height, text_pixels, error))
        return false;
    if (s->renderer.layers & WISP_LAYER_SLICE)
        overlay_legend(&s->sketch, &s->renderer.legend);
    return true;
}

bool studio_photograph(Studio *s, const WispView *look, int width, int height, unsigned char *rgb,
                       WispError *error) {
    texture_use(&s->plate, UNIT_ANY, GL_RGBA8, (int[3]){width, height});
    texture_target(&s->plate, &s->framebuffer);
    const int text_pixels = (int)fmax(fmin(width, height) / 50, width < 200 ? 7 : 10);
    if (!studio_draw(s, look, (Canvas){s->framebuffer, width, height, .scale = 1}, text_pixels,
                     error))
        return false;
    sketch_end(&s->sketch);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     rgb + (size_t)row * (size_t)width * 3);
    return context_check("read the picture", error);
}
