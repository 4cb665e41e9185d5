/* Rectangles and text over a picture. Places are in pixels from its top left corner. */
#ifndef WISP_RENDER_UI_DRAW2D_H
#define WISP_RENDER_UI_DRAW2D_H

#include "render/ui/font.h"

typedef struct {
    int x, y, width, height;
} Patch;

typedef struct {
    float rgba[4];
} Ink;

enum { SKETCH_BATCH = 6 * 256 };

/* Start it as {0}, and open its font. */
typedef struct {
    Font font;
    GLuint program, buffer;
    int width, height;
    struct SketchCorner {
        float place[4];
        Ink ink;
    } corners[SKETCH_BATCH];
    int count;
} Sketch;

/* On the present target, which has this size. */
bool sketch_begin(Sketch *s, int width, int height, int text_pixels, WispError *error);
void sketch_end(Sketch *s);

void sketch_patch(Sketch *s, Patch patch, Ink ink);

/* UTF-8, broken at newlines and to fit a width. Gives the patch that it takes, and with clear ink
 * only measures that. */
Patch sketch_text(Sketch *s, int x, int y, int width, const char *text, Ink ink);

#endif
