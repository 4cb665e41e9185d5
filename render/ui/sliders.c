#include "render/ui/sliders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LETTERS = 40 }; /* across the panel */

/* A group is the key's first word, with the second if that is an index or a part of the view. */
static int group_length(const char *key) {
    const size_t first = strcspn(key, "."), second = key[first] ? strcspn(key + first + 1, ".") : 0;
    const char *rest = key + first + 1 + second;
    const bool is_item = second > 0 && strspn(key + first + 1, "0123456789") == second;
    const bool is_part = strncmp(key, "view.", 5) == 0 && *rest && !strchr("012", rest[1]);
    return (int)(is_item || is_part ? first + 1 + second : first);
}

/* All that is allowed if that is little, the box for a position, and else four times the value. */
static void choose_ends(Slider *s, const WispGrid *grid) {
    const WispNumber *n = &s->number;
    const double usual = strcmp(n->unit, "m²/s") == 0 ? 1e-3
                         : strcmp(n->unit, "m") == 0  ? longest_side(grid) / 2
                                                      : 4;
    const double reach = n->value != 0 ? 4 * fabs(n->value) : usual;
    s->low = n->high <= 360 ? n->low : fmax(n->low, -reach);
    s->high = n->high <= 360 ? n->high : fmin(n->high, reach);
    if (n->is_position) {
        const int axis = n->key[strlen(n->key) - 1] - '0';
        s->low = fmin(grid->origin[axis], n->value);
        s->high = fmax(grid->origin[axis] + (double)grid->cells[axis] * grid->spacing, n->value);
    }
}

void sliders_set(Sliders *s, const SceneNumbers *numbers, const WispGrid *grid) {
    bool is_same = numbers->count == s->count;
    for (int n = 0; is_same && n < s->count; n++)
        is_same = strcmp(s->items[n].number.key, numbers->items[n].key) == 0;
    s->count = numbers->count;
    s->held = is_same ? s->held : NULL;
    s->scroll = is_same ? s->scroll : 0;
    for (int n = 0; n < s->count; n++) {
        Slider *slider = &s->items[n];
        const char *key = numbers->items[n].key, *before = n > 0 ? slider[-1].number.key : "";
        if (slider == s->held)
            continue;
        slider->number = numbers->items[n];
        slider->starts_group = group_length(key) != group_length(before) ||
                               strncmp(key, before, (size_t)group_length(key)) != 0;
        slider->is_open = is_same ? slider->is_open : n == 0;
        if (!is_same || slider->number.value < slider->low || slider->number.value > slider->high)
            choose_ends(slider, grid);
    }
}

/* A group's heading or a slider. Start with {0}. */
typedef struct {
    Slider *slider, *group;
    bool is_heading;
} Row;

static bool next_row(Sliders *s, Row *row) {
    if (row->is_heading && row->group->is_open) {
        row->is_heading = false;
        return true;
    }
    Slider *next = row->slider ? row->slider + 1 : s->items;
    while (next < s->items + s->count && !next->starts_group && row->is_heading)
        next++;
    if (next >= s->items + s->count)
        return false;
    *row = (Row){next, next->starts_group || !row->group ? next : row->group, next->starts_group};
    return true;
}

static Rect row_place(const Sliders *s, int index) {
    const int width = (int)fmin(LETTERS * s->letter_width, s->width);
    return (Rect){s->width - width, (index - s->scroll) * s->row_height, width, s->row_height};
}

static Rect bar_of(const Sliders *s, Rect row) {
    return (Rect){row.x + s->letter_width, row.y + 1, row.width - 2 * s->letter_width,
                  row.height - 2};
}

/* In steps of about a three-hundredth of its length, at round numbers. */
static bool move(Sliders *s, double x) {
    Slider *slider = s->held;
    const Rect bar = bar_of(s, row_place(s, 0));
    const double length = slider->high - slider->low, scale = pow(10, ceil(log10(150 / length)));
    const double wanted = slider->low + length * fmin(fmax((x - bar.x) / bar.width, 0), 1);
    const double before = slider->number.value, rounded = round(wanted * scale) / scale + 0.0;
    slider->number.value =
        fmin(rounded < slider->number.low ? rounded + 1 / scale : rounded, slider->number.high);
    return slider->number.value != before;
}

/* One that is left at an end gets room to go further. */
static void release(Sliders *s) {
    Slider *slider = s->held;
    const WispNumber *n = &slider->number;
    const double length = slider->high - slider->low;
    if (!n->is_position && n->value > slider->high - 0.01 * length)
        slider->high = fmin(slider->high + length, n->high);
    if (!n->is_position && n->value < slider->low + 0.01 * length)
        slider->low = fmax(slider->low - length, n->low);
    s->held = NULL;
}

static int count_rows(Sliders *s) {
    int count = 0;
    for (Row row = {0}; next_row(s, &row);)
        count++;
    return count;
}

static void press(Sliders *s, int index) {
    Row row = {0};
    while (index-- >= 0)
        next_row(s, &row);
    if (row.is_heading)
        row.group->is_open = !row.group->is_open;
    else
        s->held = row.slider;
}

bool sliders_handle_input(Sliders *s, const Input *input, const WispNumber **moved) {
    *moved = NULL;
    if (!s->is_shown || !s->row_height || input->kind == INPUT_KEY || input->kind == INPUT_EXPOSE)
        return false;
    const double x = (double)(1 + input->at[0]) / 2 * s->width,
                 y = (double)(1 - input->at[1]) / 2 * s->height;
    const int index = (int)floor(y / s->row_height) + s->scroll;
    const bool is_over = x >= row_place(s, 0).x && index >= 0 && index < count_rows(s),
               was_held = s->held;
    if (is_over && input->kind == INPUT_PRESS && input->code == BUTTON_LEFT)
        press(s, index);
    if (s->held && input->kind != INPUT_WHEEL && move(s, x))
        *moved = &s->held->number;
    if (s->held && input->kind == INPUT_RELEASE)
        release(s);
    const double steps = is_over && input->kind == INPUT_WHEEL ? round(3 * input->steps) : 0;
    const int hidden = count_rows(s) - s->height / s->row_height;
    s->scroll = (int)fmax(fmin(s->scroll - steps, hidden), 0);
    return was_held || (is_over && (input->kind == INPUT_PRESS || input->kind == INPUT_WHEEL));
}

static const Rgba PALE = {{0.86f, 0.89f, 0.93f, 1}};

/* A vector's index is shown as x, y or z, and a colour's as r, g or b. */
static ShortText label_of(const WispNumber *n) {
    ShortText label;
    text_format(label.text, sizeof label.text, "%s", n->key + group_length(n->key) + 1);
    char *index = strrchr(label.text, '.');
    if (index && index[1] >= '0' && index[1] <= '2' && !index[2]) {
        index[0] = ' ';
        const int component = index[1] - '0';
        index[1] = "xyzrgb"[component + (n->low == 0 && n->high == 1 ? 3 : 0)];
    }
    return label;
}

static void draw_slider(const Sliders *s, const Slider *slider, Rect bar, Draw2d *target) {
    const WispNumber *n = &slider->number;
    const double length = slider->high - slider->low, scale = bar.width / length;
    const int zero = (int)(scale * fmin(fmax(n->is_position ? 0 : -slider->low, 0), length)),
              knob = (int)(scale * (n->value - slider->low));
    draw2d_rect(target, bar, (Rgba){{1, 1, 1, 0.08f}});
    draw2d_rect(target,
                (Rect){bar.x + (knob < zero ? knob : zero), bar.y, abs(knob - zero), bar.height},
                (Rgba){{0.2f, 0.42f, 0.7f, slider == s->held ? 0.9f : 0.6f}});
    draw2d_rect(target, (Rect){bar.x + knob - 1, bar.y, 2, bar.height},
                (Rgba){{0.45f, 0.68f, 1, 1}});
    ShortText value, line;
    text_format(value.text, sizeof value.text, "%.4g%s%s", n->value, *n->unit ? " " : "", n->unit);
    const int taken = draw2d_text(target, 0, 0, s->width, value.text, (Rgba){{0}}).width;
    text_format(line.text, sizeof line.text, "%.*s",
                (int)fmax((double)(bar.width - taken) / s->letter_width - 2, 0), label_of(n).text);
    draw2d_text(target, bar.x + s->letter_width / 2, bar.y + 1, s->width, line.text, PALE);
    draw2d_text(target, bar.x + bar.width - taken - s->letter_width / 2, bar.y + 1, s->width,
                value.text, PALE);
}

void sliders_draw(Sliders *s, Draw2d *target) {
    s->width = target->width;
    s->height = target->height;
    s->letter_width = target->font.width;
    s->row_height = target->font.height + 3;
    int index = 0;
    for (Row row = {0}; s->is_shown && next_row(s, &row); index++) {
        const Rect place = row_place(s, index), bar = bar_of(s, place);
        const char *key = row.slider->number.key;
        if (place.y < 0 || place.y >= s->height)
            continue;
        draw2d_rect(target, place, (Rgba){{0.02f, 0.03f, 0.05f, 0.85f}});
        ShortText heading;
        text_format(heading.text, sizeof heading.text, "%s %.*s", row.group->is_open ? "▾" : "▸",
                    group_length(key), key);
        if (row.is_heading)
            draw2d_text(target, bar.x, bar.y + 1, s->width, heading.text,
                        (Rgba){{1, 0.72f, 0.4f, 1}});
        else
            draw_slider(s, row.slider, bar, target);
    }
}
