#include "app/chart/label.h"

#include <string.h>

#include "base/text.h"

static void use_font(cairo_t *cr, const Label *label) {
    cairo_select_font_face(cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           label->is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, label->size);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
}

/* Text that is not UTF-8 would end all drawing, so such a text keeps only its ASCII. */
static void make_drawable(cairo_t *cr, char *text) {
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    text_to_one_line(text);
    const bool is_valid =
        cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cr), 0, 0, text, -1, &glyphs, &count,
                                         NULL, NULL, NULL) == CAIRO_STATUS_SUCCESS;
    cairo_glyph_free(glyphs);
    for (char *c = text; !is_valid && *c; c++)
        if (*c & 0x80)
            *c = '?';
}

static double width_of(cairo_t *cr, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cr, text, &extents);
    return extents.x_advance;
}

static int character_start(const char *text, int byte) {
    while (byte > 0 && (text[byte] & 0xc0) == 0x80)
        byte--;
    return byte;
}

Label label_of(cairo_t *cr, const char *text, double size, bool is_bold, double room) {
    Label label = {.size = size, .is_bold = is_bold};
    char whole[sizeof label.text - sizeof "…"];
    use_font(cr, &label);
    text_format(whole, sizeof whole, "%s", text ? text : "");
    make_drawable(cr, whole);
    text_format(label.text, sizeof label.text, "%s", whole);
    const int length = (int)strlen(whole);
    for (int kept = length / 2; (label.width = width_of(cr, label.text)) > room && kept > 0; kept--)
        text_format(label.text, sizeof label.text, "%.*s…%s", character_start(whole, kept - 1),
                    whole, whole + character_start(whole, length - kept + 1));
    return label;
}

void label_draw(cairo_t *cr, const Label *label, double x, double y, double anchor) {
    use_font(cr, label);
    cairo_set_source_rgb(cr, 0.13, 0.13, 0.13);
    cairo_move_to(cr, x - anchor * label->width, y + 0.36 * label->size);
    cairo_show_text(cr, label->text);
    cairo_new_path(cr);
}
