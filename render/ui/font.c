#include "render/ui/font.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <string.h>

enum { MAX_PIXELS = 60, MAX_SIDE = 2 * MAX_PIXELS };

bool font_open(Font *f, WispError *error) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"monospace:scalable=true");
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcPattern *found = FcFontMatch(config, wanted, &(FcResult){0});
    FcChar8 *file = NULL;
    const bool opened = found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch &&
                        FT_Init_FreeType(&f->library) == 0 &&
                        FT_New_Face(f->library, (const char *)file, 0, &f->face) == 0;
    if (found)
        FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    FcConfigDestroy(config);
    return opened || error_set(error, WISP_UNAVAILABLE,
                               "fontconfig finds no font, so pictures have no text; install one, "
                               "such as fonts-dejavu-core");
}

void font_close(Font *f) {
    if (f->library)
        FT_Done_FreeType(f->library);
}

static int add_cell(Font *f, uint32_t code, const unsigned char *coverage) {
    const int cell = f->used++;
    f->codes[cell] = code;
    glActiveTexture(GL_TEXTURE0 + UNIT_GLYPHS);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, cell % FONT_COLUMNS * f->width,
                    cell / FONT_COLUMNS * f->height, f->width, f->height, GL_RED, GL_UNSIGNED_BYTE,
                    coverage);
    return cell;
}

static int whole_pixels(long sixty_fourths) {
    const long pixels = (sixty_fourths + 32) / 64;
    return (int)(pixels < 1 ? 1 : pixels > MAX_SIDE ? MAX_SIDE : pixels);
}

void font_use(Font *f, int pixels) {
    pixels = pixels < MAX_PIXELS ? pixels : MAX_PIXELS;
    if (pixels == f->pixels && f->used < FONT_GLYPHS)
        return;
    f->pixels = f->width = f->height = pixels;
    if (f->face && FT_Set_Pixel_Sizes(f->face, 0, (FT_UInt)pixels) == 0 &&
        FT_Load_Char(f->face, 'M', FT_LOAD_TARGET_LIGHT) == 0) {
        f->width = whole_pixels(f->face->glyph->advance.x);
        f->height = whole_pixels(f->face->size->metrics.height * 9 / 8);
    }
    texture_bind(&f->texture, UNIT_GLYPHS, GL_R8,
                 (int[3]){FONT_COLUMNS * f->width, FONT_GLYPHS / FONT_COLUMNS * f->height});
    unsigned char solid[MAX_SIDE * MAX_SIDE];
    memset(solid, 255, sizeof solid);
    f->used = 0;
    add_cell(f, 0, solid);
}

static void paint_glyph(const Font *f, unsigned char *coverage) {
    const FT_GlyphSlotRec *glyph = f->face->glyph;
    const int top = whole_pixels(f->face->size->metrics.ascender) - glyph->bitmap_top;
    for (int row = 0; row < (int)glyph->bitmap.rows; row++)
        for (int column = 0; column < (int)glyph->bitmap.width; column++) {
            const int x = glyph->bitmap_left + column, y = top + row;
            if (x >= 0 && x < f->width && y >= 0 && y < f->height)
                coverage[x + y * f->width] =
                    glyph->bitmap.buffer[column + row * glyph->bitmap.pitch];
        }
}

int font_glyph_index(Font *f, uint32_t code) {
    for (int cell = 1; cell < f->used; cell++)
        if (f->codes[cell] == code)
            return cell;
    if (f->used == FONT_GLYPHS)
        return 0;
    unsigned char coverage[MAX_SIDE * MAX_SIDE] = {0};
    if (f->face &&
        FT_Load_Char(f->face, code, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) == 0)
        paint_glyph(f, coverage);
    return add_cell(f, code, coverage);
}
