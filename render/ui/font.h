/* The system's monospaced font, as cells of one texture. Cell 0 is solid. */
#ifndef WISP_RENDER_UI_FONT_H
#define WISP_RENDER_UI_FONT_H

#include "render/context.h"

enum { FONT_COLUMNS = 16, FONT_GLYPHS = 256 };

/* Start it as {0}. */
typedef struct {
    struct FT_LibraryRec_ *library;
    struct FT_FaceRec_ *face;
    int pixels, width, height; /* its size, and that of a cell */
    uint32_t codes[FONT_GLYPHS];
    int used;
    Texture texture;
} Font;

bool font_open(Font *f, WispError *error);
void font_close(Font *f);

/* Comes before each picture's text. */
void font_use(Font *f, int pixels);

/* The cell that holds a character. */
int font_glyph_index(Font *f, uint32_t code);

#endif
