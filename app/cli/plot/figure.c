#include "app/cli/plot/figure.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"

enum { TEXT_BYTES = 480 };

/* What the curves of a panel have in common, and what tells one from another. */
typedef struct {
    char title[TEXT_BYTES], quantity[TEXT_BYTES], member[TEXT_BYTES];
} Naming;

struct FigurePanel {
    Naming naming;
    const WispSeries *series; /* its first */
    bool has_several_series, has_signal;
    char title[TEXT_BYTES], y_label[TEXT_BYTES];
};

struct FigureCurve {
    int panel;
    char label[TEXT_BYTES];
    double *distance; /* of a line's points */
};

static bool is_like(const WispSeries *s, const char *pattern) {
    return fnmatch(pattern, s->name, FNM_PATHNAME) == 0;
}

static void set_text(char *text, const char *start, const char *end) {
    text_format(text, TEXT_BYTES, "%.*s", (int)(end ? (size_t)(end - start) : strlen(start)),
                start);
}

/* Probes and bodies share a panel for each of their fields. In other groups the members do, but
 * the totals of different scalars are different quantities. */
static Naming naming_of(const WispSeries *s) {
    Naming n = {0};
    const char *name = s->name, *first = strchr(name, '/'), *last = strrchr(name, '/');
    if (!first || s->is_line || is_like(s, "totals/*")) {
        set_text(n.title, name, NULL);
        text_format(n.quantity, TEXT_BYTES, "%s%s", first && !s->is_line ? "total " : "",
                    path_basename(name));
    } else if (is_like(s, "probes/*/*") || is_like(s, "bodies/*/*")) {
        text_format(n.title, TEXT_BYTES, "%.*s/*%s", (int)(first - name), name, last);
        set_text(n.quantity, last + 1, NULL);
        set_text(n.member, first + 1, last);
    } else {
        set_text(n.title, name, last);
        set_text(n.quantity, name, first);
        set_text(n.member, last + 1, NULL);
    }
    return n;
}

static bool has_signal(const double *values, int64_t count) {
    for (int64_t n = 0; n < count; n++)
        if (values[n] != 0 && !isnan(values[n]))
            return true;
    return false;
}

static int64_t length_of(const PlotData *data, const Column *c) {
    return column_is_line(c) ? c->series->points : data->shown.count;
}

static bool belongs_in(const FigurePanel *p, const Naming *naming, const WispSeries *s) {
    return p->series == s ||
           (*naming->member && *p->naming.member && !strcmp(p->naming.title, naming->title) &&
            !strcmp(p->series->units, s->units));
}

/* Finds or adds the panel of column n, and returns the new number of panels. */
static int place_column(Figure *f, int panels, const PlotData *data, int n) {
    const Column *c = &data->columns.items[n];
    const Naming naming = naming_of(c->series);
    FigureCurve *curve = &f->curve_data[n];
    while (curve->panel < panels && !belongs_in(&f->panel_data[curve->panel], &naming, c->series))
        curve->panel++;
    FigurePanel *p = &f->panel_data[curve->panel];
    if (curve->panel == panels)
        *p = (FigurePanel){naming, .series = c->series};
    p->has_several_series |= p->series != c->series;
    p->has_signal |= has_signal(c->values, length_of(data, c));
    text_format(curve->label, TEXT_BYTES, "%s", naming.member);
    return panels + (curve->panel == panels);
}

/* Appends " (m²/s²)" for "m^2/s^2", and nothing for a pure number. */
static void append_units(char *text, const char *units) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (!*units || strcmp(units, "1") == 0)
        return;
    text_append(text, TEXT_BYTES, " (");
    for (const char *c = units; *c; c++)
        if (c[0] == '^' && strspn(c + 1, "0123456789.") == 1 && c[1] != '.')
            text_append(text, TEXT_BYTES, "%s", raised[*++c - '0']);
        else
            text_append(text, TEXT_BYTES, "%c", *c);
    text_append(text, TEXT_BYTES, ")");
}

static void append_time(char *text, const PlotData *data) {
    const double *time = data->time + (data->averaged.first - data->shown.first);
    if (data->averaged.count == 1)
        text_append(text, TEXT_BYTES, " at %.4g s", time[0]);
    else
        text_append(text, TEXT_BYTES, ", mean of %.4g to %.4g s", time[0],
                    time[data->averaged.count - 1]);
}

static WispPanel label_panel(FigurePanel *p, const PlotData *data) {
    const WispSeries *s = p->series;
    set_text(p->title, p->has_several_series ? p->naming.title : s->name, NULL);
    set_text(p->y_label, p->naming.quantity, NULL);
    append_units(p->y_label, s->units);
    if (s->is_line)
        append_time(p->title, data);
    return (WispPanel){p->title, s->is_line ? "distance along the line (m)" : "time (s)",
                       .y_label = p->y_label};
}

static WispCurve make_curve(Figure *f, const PlotData *data, int n, WispError *error) {
    const Column *c = &data->columns.items[n];
    const int64_t length = length_of(data, c);
    FigureCurve *curve = &f->curve_data[n];
    if (!f->panel_data[curve->panel].has_several_series)
        *curve->label = '\0';
    text_append(curve->label, TEXT_BYTES, "%s%s", *curve->label && *column_component(c) ? " " : "",
                column_component(c));
    if (column_is_line(c))
        curve->distance = error_calloc(error, length, sizeof *curve->distance);
    for (int64_t k = 0; curve->distance && k < length; k++)
        curve->distance[k] = line_distance(c->series, k);
    return (WispCurve){curve->label, column_is_line(c) ? curve->distance : data->time, c->values,
                       length};
}

static void fill_chart(Figure *f, int panels, const PlotData *data, bool needs_signal,
                       WispError *error) {
    WispCurve *next = f->curves;
    f->chart.panels = f->panels;
    for (int p = 0; p < panels; p++) {
        if (needs_signal && !f->panel_data[p].has_signal)
            continue;
        WispPanel *panel = &f->panels[f->chart.panel_count++];
        *panel = label_panel(&f->panel_data[p], data);
        panel->curves = next;
        for (int n = 0; n < data->columns.count; n++)
            if (f->curve_data[n].panel == p)
                *next++ = make_curve(f, data, n, error);
        panel->curve_count = (int)(next - panel->curves);
    }
}

bool figure_build(Figure *f, const PlotData *data, bool is_overview, WispError *error) {
    const int count = data->columns.count;
    if (!(f->panels = error_calloc(error, count, sizeof *f->panels)) ||
        !(f->curves = error_calloc(error, count, sizeof *f->curves)) ||
        !(f->panel_data = error_calloc(error, count, sizeof *f->panel_data)) ||
        !(f->curve_data = error_calloc(error, count, sizeof *f->curve_data)))
        return false;
    int panels = 0;
    for (int n = 0; n < count; n++)
        panels = place_column(f, panels, data, n);
    fill_chart(f, panels, data, is_overview, error);
    if (f->chart.panel_count == 0)
        fill_chart(f, panels, data, false, error);
    return error->status == WISP_OK;
}

void figure_free(Figure *f, const PlotData *data) {
    for (int n = 0; f->curve_data && n < data->columns.count; n++)
        free(f->curve_data[n].distance);
    free(f->curve_data);
    free(f->panel_data);
    free(f->curves);
    free(f->panels);
}
