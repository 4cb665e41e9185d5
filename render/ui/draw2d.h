/* Draws rectangles and text over a picture. Positions are in pixels from its top left corner. */
#ifndef WISP_RENDER_UI_DRAW2D_H
#define WISP_RENDER_UI_DRAW2D_H

#include "render/ui/font.h"

typedef struct {
    int x, y, width, height;
} Rect;

typedef struct {
    float rgba[4];
} Rgba;

enum { DRAW2D_BATCH_VERTICES = 6 * 256 };

/* Initialise it to {0}, and open its font. */
typedef struct {
    Font font;
    GLuint program, buffer;
    int width, height;
    struct Draw2dVertex {
        float place[4];
        Rgba color;
    } vertices[DRAW2D_BATCH_VERTICES];
    int count;
} Draw2d;

/* Starts drawing on the current target, which has this size. */
bool draw2d_begin(Draw2d *s, int width, int height, int text_pixels, WispError *error);
void draw2d_end(Draw2d *s);

void draw2d_rect(Draw2d *s, Rect rect, Rgba color);

/* Draws UTF-8 text, wrapped at newlines and to fit `width`, and returns its bounds. With a
 * transparent colour it only measures. */
Rect draw2d_text(Draw2d *s, int x, int y, int width, const char *text, Rgba color);

#endif
