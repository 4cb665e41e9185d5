#include "render/ui/overlay.h"

#include <math.h>

#include "base/text.h"
#include "base/view_names.h"

static const Ink CLEAR = {{0}}, PALE = {{0.86f, 0.89f, 0.93f, 1}};

/* With `align` of its width to the left of x. */
static void label(Sketch *s, int x, int y, double align, const char *text) {
    x -= (int)(align * sketch_text(s, 0, 0, s->width, text, CLEAR).width);
    sketch_text(s, x + 1, y + 1, s->width, text, (Ink){{0, 0, 0, 0.8f}});
    sketch_text(s, x, y, s->width, text, PALE);
}

static void label_value(Sketch *s, Patch bar, const Legend *legend, double place) {
    Phrase value;
    text_format(value.text, sizeof value.text, "%.4g",
                legend->low + place * (legend->high - legend->low));
    label(s, bar.x + (int)(place * bar.width), bar.y + bar.height + 1, place, value.text);
}

void overlay_legend(Sketch *s, const Legend *legend) {
    static const char *const units[] = {"", " (K)", " (m/s)", " (1/s)", " (m²/s²)"};
    const int line = s->font.height, width = (int)fmin(28 * s->font.width, 0.4 * s->width);
    const Patch bar = {s->width - line - width, s->height - 9 * line / 4, width, 2 * line / 3};
    sketch_patch(s, (Patch){bar.x - 1, bar.y - 1, bar.width + 2, bar.height + 2},
                 (Ink){{0.45f, 0.48f, 0.53f, 1}});
    for (int x = 0; x < width; x++) {
        Ink ink = {{[3] = 1}};
        colors_at(legend->map, (x + 0.5) / width, ink.rgba);
        sketch_patch(s, (Patch){bar.x + x, bar.y, 1, bar.height}, ink);
    }
    label_value(s, bar, legend, 0);
    label_value(s, bar, legend, 1);
    if (width >= 20 * s->font.width)
        label_value(s, bar, legend, 0.5);
    Phrase name;
    text_format(name.text, sizeof name.text, "%s%s", slice_names[legend->field],
                units[legend->field]);
    label(s, bar.x - s->font.width, bar.y - line / 6, 1, name.text);
}

int overlay_panel(Sketch *s, int top, Panel kind, const char *text) {
    static const Ink grounds[] = {[PANEL_STATUS] = {{0, 0, 0, 0.25f}},
                                  [PANEL_HELP] = {{0.02f, 0.03f, 0.05f, 0.85f}},
                                  [PANEL_NOTE] = {{0.08f, 0.17f, 0.3f, 0.9f}},
                                  [PANEL_TROUBLE] = {{0.55f, 0.08f, 0.06f, 0.95f}}};
    if (!*text)
        return top;
    const int gap = s->font.height / 2, width = s->width - 4 * gap;
    const Patch taken = sketch_text(s, 0, 0, width, text, CLEAR);
    sketch_patch(s, (Patch){gap, top + gap, taken.width + 2 * gap, taken.height + gap},
                 grounds[kind]);
    sketch_text(s, 2 * gap, top + 3 * gap / 2, width, text, PALE);
    return top + taken.height + 2 * gap;
}

void overlay_timeline(Sketch *s, double share) {
    const int height = s->font.height / 2, top = s->height - height;
    sketch_patch(s, (Patch){0, top, s->width, height}, (Ink){{1, 1, 1, 0.15f}});
    sketch_patch(s, (Patch){0, top, (int)(share * s->width), height}, (Ink){{1, 0.62f, 0.2f, 1}});
}
