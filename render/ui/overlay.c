#include "render/ui/overlay.h"

#include <math.h>

#include "base/text.h"

static const Rgba CLEAR = {{0}}, PALE = {{0.86f, 0.89f, 0.93f, 1}};

/* Draws text with a drop shadow. The fraction `align` of its width lies to the left of x. */
static void label(Draw2d *s, int x, int y, double align, const char *text) {
    x -= (int)(align * draw2d_text(s, 0, 0, s->width, text, CLEAR).width);
    draw2d_text(s, x + 1, y + 1, s->width, text, (Rgba){{0, 0, 0, 0.8f}});
    draw2d_text(s, x, y, s->width, text, PALE);
}

static void label_value(Draw2d *s, Rect bar, const Legend *legend, double place) {
    ShortText value;
    text_format(value.text, sizeof value.text, "%.4g",
                legend->ambient + legend->low + place * (legend->high - legend->low));
    label(s, bar.x + (int)(place * bar.width), bar.y + bar.height + 1, place, value.text);
}

void overlay_legend(Draw2d *s, const Legend *legend) {
    const int line = s->font.height, width = (int)fmin(28 * s->font.width, 0.4 * s->width);
    const Rect bar = {s->width - line - width, s->height - 9 * line / 4, width, 2 * line / 3};
    draw2d_rect(s, (Rect){bar.x - 1, bar.y - 1, bar.width + 2, bar.height + 2},
                (Rgba){{0.45f, 0.48f, 0.53f, 1}});
    for (int x = 0; x < width; x++) {
        Rgba color = {{[3] = 1}};
        colormap_sample(legend->map, (x + 0.5) / width, color.rgba);
        draw2d_rect(s, (Rect){bar.x + x, bar.y, 1, bar.height}, color);
    }
    label_value(s, bar, legend, 0);
    label_value(s, bar, legend, 1);
    if (width >= 20 * s->font.width)
        label_value(s, bar, legend, 0.5);
    label(s, bar.x - s->font.width, bar.y - line / 6, 1, legend->name);
}

int overlay_panel(Draw2d *s, int top, Panel kind, const char *text) {
    static const Rgba backgrounds[] = {[PANEL_STATUS] = {{0, 0, 0, 0.25f}},
                                       [PANEL_HELP] = {{0.02f, 0.03f, 0.05f, 0.85f}},
                                       [PANEL_NOTE] = {{0.08f, 0.17f, 0.3f, 0.9f}},
                                       [PANEL_ERROR] = {{0.55f, 0.08f, 0.06f, 0.95f}}};
    if (!*text)
        return top;
    const int gap = s->font.height / 2, width = s->width - 4 * gap;
    const Rect taken = draw2d_text(s, 0, 0, width, text, CLEAR);
    draw2d_rect(s, (Rect){gap, top + gap, taken.width + 2 * gap, taken.height + gap},
                backgrounds[kind]);
    draw2d_text(s, 2 * gap, top + 3 * gap / 2, width, text, PALE);
    return top + taken.height + 2 * gap;
}

void overlay_timeline(Draw2d *s, double position) {
    const int height = s->font.height / 2, top = s->height - height;
    draw2d_rect(s, (Rect){0, top, s->width, height}, (Rgba){{1, 1, 1, 0.15f}});
    draw2d_rect(s, (Rect){0, top, (int)(position * s->width), height}, (Rgba){{1, 0.62f, 0.2f, 1}});
}
