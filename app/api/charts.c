/* wisp_chart_write: checks a chart, and has the module draw it into a file. */
#include "app/api/arguments.h"
#include "app/api/loader.h"
#include "app/api/wisp.h"
#include "base/atomic_file.h"
#include "base/text.h"

typedef struct {
    const ChartModule *module;
    const WispChart *chart;
    ChartFormat format;
} Drawing;

static bool find_format(const char *path, ChartFormat *format, WispError *error) {
    static const char *const endings[] = {
        [CHART_PNG] = ".png", [CHART_SVG] = ".svg", [CHART_PDF] = ".pdf"};
    for (*format = 0; (int)*format < COUNT_OF(endings); ++*format)
        if (text_ends_with(path, endings[*format]))
            return true;
    return error_set(error, WISP_BAD_INPUT, "%s: a chart's name ends in .png, .svg or .pdf", path);
}

static bool is_valid_panel(const WispPanel *panel) {
    bool is = panel->curve_count > 0 && panel->curves;
    for (int n = 0; is && n < panel->curve_count; n++)
        is = panel->curves[n].count >= 0 && panel->curves[n].x && panel->curves[n].y;
    return is;
}

static bool is_valid_length(int pixels) {
    return pixels > 0 && pixels <= WISP_CHART_MAX_PIXELS;
}

static bool check_chart(const WispChart *chart, WispError *error) {
    bool has_curves = chart->panel_count > 0 && chart->panels;
    for (int n = 0; has_curves && n < chart->panel_count; n++)
        has_curves = is_valid_panel(&chart->panels[n]);
    if (!has_curves)
        return error_set(error, WISP_BAD_INPUT, "a chart needs a panel, and a panel needs a curve");
    return (chart->width == 0 && chart->height == 0) ||
           (is_valid_length(chart->width) && is_valid_length(chart->height)) ||
           error_set(error, WISP_BAD_INPUT, "there is no picture of %d×%d", chart->width,
                     chart->height);
}

static bool draw(FILE *out, const void *data) {
    const Drawing *d = data;
    return d->module->write(d->chart, d->format, out);
}

bool wisp_chart_write(WispChart *chart, const char *path, bool overwrite, WispError *error) {
    Drawing d = {.chart = chart};
    if (!NOT_NULL(chart, error) || !NOT_NULL(path, error) || !check_chart(chart, error) ||
        !find_format(path, &d.format, error) || !(d.module = loader_open_chart(error)))
        return false;
    d.module->complete_size(chart);
    return atomic_file_write(path, overwrite, draw, &d, error);
}
