/* A glyph atlas of the system's monospaced font: one texture of equal cells. Cell 0 is opaque, for
 * rectangles. */
#ifndef WISP_RENDER_UI_FONT_H
#define WISP_RENDER_UI_FONT_H

#include "render/context.h"

enum { FONT_COLUMNS = 16, FONT_GLYPHS = 256 };

/* Initialise it to {0}. */
typedef struct {
    struct FT_LibraryRec_ *library;
    struct FT_FaceRec_ *face;
    int pixels, width, height; /* the font's size, and that of a cell */
    uint32_t codes[FONT_GLYPHS];
    int used;
    Texture texture;
} Font;

bool font_open(Font *f, WispError *error);
void font_close(Font *f);

/* Sets the size, and empties the atlas if it is full. Call it before each picture's text. */
void font_use(Font *f, int pixels);

/* Returns a character's cell, and rasterises the glyph on first use. */
int font_glyph_index(Font *f, uint32_t code);

#endif
