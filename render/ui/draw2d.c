#include "render/ui/draw2d.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

#include "render/shader.h"

bool draw2d_begin(Draw2d *s, int width, int height, int text_pixels, WispError *error) {
    if (!shader_use(&s->program, "quad", "", "glyph", error))
        return false;
    s->width = width;
    s->height = height;
    font_use(&s->font, text_pixels);
    uniform_int("glyphs", UNIT_GLYPHS);
    if (!s->buffer)
        glGenBuffers(1, &s->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, s->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof *s->vertices, NULL);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof *s->vertices,
                          (void *)offsetof(struct Draw2dVertex, color)); // NOLINT: OpenGL's way
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return true;
}

static void flush(Draw2d *s) {
    glBufferData(GL_ARRAY_BUFFER, s->count * (GLsizeiptr)sizeof *s->vertices, s->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, s->count);
    s->count = 0;
}

void draw2d_end(Draw2d *s) {
    flush(s);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}

static void add_quad(Draw2d *s, Rect rect, Rect texels, Rgba color) {
    static const int vertices[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    if (s->count == DRAW2D_BATCH_VERTICES)
        flush(s);
    for (int n = 0; n < 6; n++) {
        const int right = vertices[n][0], down = vertices[n][1];
        s->vertices[s->count++] = (struct Draw2dVertex){
            {2 * (float)(rect.x + right * rect.width) / (float)s->width - 1,
             1 - 2 * (float)(rect.y + down * rect.height) / (float)s->height,
             (float)(texels.x + right * texels.width), (float)(texels.y + down * texels.height)},
            color};
    }
}

void draw2d_rect(Draw2d *s, Rect rect, Rgba color) {
    add_quad(s, rect, (Rect){0}, color);
}

static void add_glyph(Draw2d *s, int x, int y, uint32_t code, Rgba color) {
    if (code == ' ' || color.rgba[3] == 0)
        return;
    const int cell = font_glyph_index(&s->font, code), w = s->font.width, h = s->font.height;
    add_quad(s, (Rect){x, y, w, h}, (Rect){cell % FONT_COLUMNS * w, cell / FONT_COLUMNS * h, w, h},
             color);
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

Rect draw2d_text(Draw2d *s, int x, int y, int width, const char *text, Rgba color) {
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
        add_glyph(s, x + column++ * w, y + row * h, code, color);
        widest = column > widest ? column : widest;
    }
    return (Rect){x, y, widest * w, (row + 1) * h};
}
