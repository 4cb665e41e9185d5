#include "render/ui/draw2d.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

#include "render/shader.h"

bool sketch_begin(Sketch *s, int width, int height, int text_pixels, WispError *error) {
    if (!shader_use(&s->program, "quad", "", "glyph", error))
        return false;
    s->width = width;
    s->height = height;
    font_use(&s->font, text_pixels);
    uniform_int("glyphs", UNIT_GLYPHS);
    if (!s->buffer)
        glGenBuffers(1, &s->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, s->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof *s->corners, NULL);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof *s->corners,
                          (void *)offsetof(struct SketchCorner, ink)); // NOLINT: OpenGL's way
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return true;
}

static void flush(Sketch *s) {
    glBufferData(GL_ARRAY_BUFFER, s->count * (GLsizeiptr)sizeof *s->corners, s->corners,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, s->count);
    s->count = 0;
}

void sketch_end(Sketch *s) {
    flush(s);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}

static void add(Sketch *s, Patch patch, Patch texels, Ink ink) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    if (s->count == SKETCH_BATCH)
        flush(s);
    for (int n = 0; n < 6; n++) {
        const int right = corners[n][0], down = corners[n][1];
        s->corners[s->count++] = (struct SketchCorner){
            {2 * (float)(patch.x + right * patch.width) / (float)s->width - 1,
             1 - 2 * (float)(patch.y + down * patch.height) / (float)s->height,
             (float)(texels.x + right * texels.width), (float)(texels.y + down * texels.height)},
            ink};
    }
}

void sketch_patch(Sketch *s, Patch patch, Ink ink) {
    add(s, patch, (Patch){0}, ink);
}

static void add_glyph(Sketch *s, int x, int y, uint32_t code, Ink ink) {
    if (code == ' ' || ink.rgba[3] == 0)
        return;
    const int cell = font_cell(&s->font, code), w = s->font.width, h = s->font.height;
    add(s, (Patch){x, y, w, h}, (Patch){cell % FONT_COLUMNS * w, cell / FONT_COLUMNS * h, w, h},
        ink);
}

/* A byte that is not UTF-8 stands for the replacement character. */
static uint32_t next_code(const char **text) {
    FcChar32 code;
    const int bytes = FcUtf8ToUcs4((const FcChar8 *)*text, &code, (int)strnlen(*text, 4));
    *text += bytes > 0 ? bytes : 1;
    return bytes > 0 ? code : 0xfffd;
}

static int word_length(const char *text) {
    int length = 0;
    for (; *text && *text != ' ' && *text != '\n'; length++)
        next_code(&text);
    return length;
}

Patch sketch_text(Sketch *s, int x, int y, int width, const char *text, Ink ink) {
    const int w = s->font.width, h = s->font.height, columns = width / w;
    int column = 0, row = 0, widest = 0;
    while (*text) {
        const uint32_t code = next_code(&text);
        const bool breaks =
            code == '\n' || (code == ' ' && column + 1 + word_length(text) > columns);
        if (*text && breaks)
            row++, column = 0;
        if (breaks)
            continue;
        if (column >= columns && column > 0)
            row++, column = 0;
        add_glyph(s, x + column++ * w, y + row * h, code, ink);
        widest = column > widest ? column : widest;
    }
    return (Patch){x, y, widest * w, (row + 1) * h};
}
