#include "app/chart/panel.h"

#include <math.h>

#include "app/chart/label.h"

static const double TITLE_SIZE = 13, TEXT_SIZE = 12, SMALL_SIZE = 11; /* of the fonts */
static const double LINE = 16, PADDING = 10, GAP = 5, TICK = 4;
static const double LEFT = 78, RIGHT = 22, BOTTOM = 48; /* the usual margins of the axes */
static const double SWATCH = 22;                        /* the length of a legend's sample line */

static Label small_label(cairo_t *cr, const char *text, double room) {
    return label_of(cr, text, SMALL_SIZE, false, room);
}

static void draw_legend_entry(cairo_t *cr, const Label *label, int curve, double x, double y) {
    curve_use_pen(cr, curve);
    cairo_move_to(cr, x + 1, y);
    cairo_line_to(cr, x + SWATCH - 1, y);
    cairo_stroke(cr);
    label_draw(cr, label, x + SWATCH + GAP, y, 0);
}

static void draw_legend_end(cairo_t *cr, int left_out, double x, double y) {
    ShortText text;
    text_format(text.text, sizeof text.text, "and %d more", left_out);
    const Label label = small_label(cr, text.text, HUGE_VAL);
    label_draw(cr, &label, x, y, 0);
}

/* Fills lines from the top of `room`, and counts the curves that do not fit. Returns the height
 * that it took. */
static double draw_legend(cairo_t *cr, const WispPanel *panel, Rectangle room) {
    const double END_WIDTH = 80;
    double x = 0, height = 0;
    for (int n = 0; n < panel->curve_count; n++) {
        const Label label = small_label(cr, panel->curves[n].label, room.width / 2);
        if (!*label.text)
            continue;
        const double width = SWATCH + GAP + label.width;
        const bool is_last_line = height + LINE > room.height;
        if (is_last_line && x + width + (n + 1 < panel->curve_count) * END_WIDTH > room.width) {
            draw_legend_end(cr, panel->curve_count - n, room.x + x, room.y + height - LINE / 2);
            break;
        }
        if (height == 0 || x + width > room.width)
            x = 0, height += LINE;
        draw_legend_entry(cr, &label, n, room.x + x, room.y + height - LINE / 2);
        x += width + 3 * GAP;
    }
    return height;
}

static void include(Interval *interval, double value) {
    if (isfinite(value))
        *interval = (Interval){fmin(interval->low, value), fmax(interval->high, value)};
}

static void find_extent(const WispPanel *panel, Interval *x, Interval *y) {
    *x = *y = (Interval){HUGE_VAL, -HUGE_VAL};
    for (const WispCurve *c = panel->curves; c < panel->curves + panel->curve_count; c++)
        for (int64_t n = 0; n < c->count; n++) {
            include(x, c->x[n]);
            include(y, c->y[n]);
        }
}

static double widest_tick(cairo_t *cr, const Axis *axis) {
    double width = 0;
    for (int n = 0; n < axis->ticks; n++)
        width = fmax(width, small_label(cr, axis_tick_text(axis, n).text, HUGE_VAL).width);
    return width;
}

/* Fits the axes into `room`, with margins for their numbers and labels. */
static Axes fit_axes(cairo_t *cr, Interval x, Interval y, Rectangle room) {
    Axes a = {.area = {.y = room.y, .height = room.height - BOTTOM}};
    a.y = axis_over(y, 0.05, a.area.height / 42);
    const double left = fmax(LEFT, PADDING + LINE + 2 * GAP + widest_tick(cr, &a.y) + TICK);
    a.area.x = room.x + left;
    a.area.width = room.width - left - RIGHT;
    a.x = axis_over(x, 0, a.area.width / 70);
    a.x = axis_over(x, 0, a.area.width / fmax(70, 1.8 * widest_tick(cr, &a.x)));
    return a;
}

/* Strokes a level or upright line on whole pixels, which keeps it sharp. */
static void draw_rule(cairo_t *cr, double grey, double x0, double y0, double x1, double y1) {
    double width = 1, unused = 0;
    cairo_user_to_device_distance(cr, &width, &unused);
    cairo_user_to_device(cr, &x0, &y0);
    cairo_user_to_device(cr, &x1, &y1);
    width = fmax(round(width), 1);
    const double middle = fmod(width, 2) / 2;
    cairo_save(cr);
    cairo_identity_matrix(cr);
    cairo_set_source_rgb(cr, grey, grey, grey);
    cairo_set_dash(cr, NULL, 0, 0);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_SQUARE);
    cairo_set_line_width(cr, width);
    cairo_move_to(cr, floor(x0) + middle, floor(y0) + middle);
    cairo_line_to(cr, floor(x1) + middle, floor(y1) + middle);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void draw_axes(cairo_t *cr, const Axes *a) {
    const double GRID = 0.9, INK = 0.3;
    const double left = a->area.x, right = left + a->area.width;
    const double top = a->area.y, bottom = top + a->area.height;
    for (int n = 0; n < a->x.ticks; n++) {
        const double x = axes_x(a, axis_tick(&a->x, n));
        const Label label = small_label(cr, axis_tick_text(&a->x, n).text, HUGE_VAL);
        draw_rule(cr, GRID, x, top, x, bottom);
        draw_rule(cr, INK, x, bottom, x, bottom + TICK);
        label_draw(cr, &label, fmin(x, right + RIGHT - label.width / 2), bottom + TICK + LINE / 2,
                   0.5);
    }
    for (int n = 0; n < a->y.ticks; n++) {
        const double y = axes_y(a, axis_tick(&a->y, n));
        const Label label = small_label(cr, axis_tick_text(&a->y, n).text, HUGE_VAL);
        draw_rule(cr, GRID, left, y, right, y);
        draw_rule(cr, INK, left - TICK, y, left, y);
        label_draw(cr, &label, left - TICK - GAP / 2, y, 1);
    }
    draw_rule(cr, INK, left, top, left, bottom);
    draw_rule(cr, INK, left, bottom, right, bottom);
}

static void draw_axis_labels(cairo_t *cr, const WispPanel *panel, Rectangle area, double left) {
    const Label x = label_of(cr, panel->x_label, TEXT_SIZE, false, area.width);
    const Label y = label_of(cr, panel->y_label, TEXT_SIZE, false, area.height + BOTTOM);
    label_draw(cr, &x, area.x + area.width / 2, area.y + area.height + TICK + 1.6 * LINE, 0.5);
    cairo_save(cr);
    cairo_translate(cr, left + PADDING + LINE / 2, area.y + area.height / 2);
    cairo_rotate(cr, -M_PI / 2);
    label_draw(cr, &y, 0, 0, 0.5);
    cairo_restore(cr);
}

/* Draws the title and the legend, and returns the room that is left below them. */
static Rectangle draw_heading(cairo_t *cr, const WispPanel *panel, Rectangle cell) {
    const double x = cell.x + LEFT, width = cell.width - LEFT - RIGHT;
    const Label title = label_of(cr, panel->title, TITLE_SIZE, true, width);
    label_draw(cr, &title, x, cell.y + PADDING + LINE / 2, 0);
    double used = PADDING + LINE + GAP / 2;
    used += draw_legend(cr, panel, (Rectangle){x, cell.y + used, width, cell.height / 4}) + GAP;
    return (Rectangle){cell.x, cell.y + used, cell.width, cell.height - used};
}

void panel_draw(cairo_t *cr, const WispPanel *panel, Rectangle cell) {
    Interval x, y;
    find_extent(panel, &x, &y);
    const Axes axes = fit_axes(cr, x, y, draw_heading(cr, panel, cell));
    draw_axes(cr, &axes);
    draw_axis_labels(cr, panel, axes.area, cell.x);
    for (int n = 0; n < panel->curve_count; n++) {
        curve_use_pen(cr, n);
        curve_draw(cr, &panel->curves[n], &axes);
    }
    if (y.low > y.high) {
        const Label note = small_label(cr, "no finite value", HUGE_VAL);
        label_draw(cr, &note, axes_x(&axes, axes.x.range.low) + PADDING, axes.area.y + LINE, 0);
    }
}
