#include "app/chart/curve.h"

#include <math.h>

/* Okabe and Ito's colours for readers of any colour vision, with a violet in place of their yellow,
 * which is faint on white. */
static const int colors[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                             0xe69f00, 0x56b4e9, 0x000000, 0x6a3d9a};

static const struct {
    int count;
    double lengths[4];
} dashes[] = {{0, {0}}, {2, {6, 4}}, {2, {0.5, 3.5}}, {4, {8, 4, 0.5, 4}}};

void curve_use_pen(cairo_t *cr, int n) {
    const int rgb = colors[n % COUNT_OF(colors)], dash = n / COUNT_OF(colors) % COUNT_OF(dashes);
    cairo_set_source_rgb(cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
    cairo_set_dash(cr, dashes[dash].lengths, dashes[dash].count, 0);
    cairo_set_line_width(cr, 1.6);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
}

static bool is_drawn(const WispCurve *curve, int64_t n) {
    return n < curve->count && isfinite(curve->x[n]) && isfinite(curve->y[n]);
}

static void line_to(cairo_t *cr, const WispCurve *curve, const Axes *axes, int64_t n) {
    cairo_line_to(cr, axes_x(axes, curve->x[n]), axes_y(axes, curve->y[n]));
}

/* M4 decimation: of the points that share a narrow column, the first, lowest, highest and last draw
 * the same picture as all of them. Returns the point after that column. */
static int64_t trace_column(cairo_t *cr, const WispCurve *curve, const Axes *axes, int64_t first) {
    const double COLUMN_WIDTH = 0.25, x = axes_x(axes, curve->x[first]);
    int64_t low = first, high = first, end = first + 1;
    for (; is_drawn(curve, end) && fabs(axes_x(axes, curve->x[end]) - x) < COLUMN_WIDTH; end++) {
        low = curve->y[end] < curve->y[low] ? end : low;
        high = curve->y[end] > curve->y[high] ? end : high;
    }
    const int64_t kept[] = {first, low < high ? low : high, low < high ? high : low, end - 1};
    for (int n = 0; n < COUNT_OF(kept); n++)
        if (n == 0 || kept[n] != kept[n - 1])
            line_to(cr, curve, axes, kept[n]);
    return end;
}

/* Draws up to the next break, and returns the point there. */
static int64_t draw_piece(cairo_t *cr, const WispCurve *curve, const Axes *axes, int64_t n) {
    if (!is_drawn(curve, n + 1)) {
        cairo_arc(cr, axes_x(axes, curve->x[n]), axes_y(axes, curve->y[n]), 2, 0, 2 * M_PI);
        cairo_fill(cr);
        return n + 1;
    }
    while (is_drawn(curve, n))
        n = trace_column(cr, curve, axes, n);
    cairo_stroke(cr);
    return n;
}

void curve_draw(cairo_t *cr, const WispCurve *curve, const Axes *axes) {
    for (int64_t n = 0; n < curve->count;)
        n = is_drawn(curve, n) ? draw_piece(cr, curve, axes, n) : n + 1;
}
