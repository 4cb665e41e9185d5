/* Lays a chart's panels out on a page, and writes the page in each format. */
#include "app/chart/module.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <math.h>

#include "app/chart/panel.h"

/* The least room for a panel, in the units that it is drawn in. The page is scaled to give that. */
static const double PANEL_WIDTH = 480, PANEL_HEIGHT = 280;
static const double USUAL_WIDTH = 960, USUAL_HEIGHT = 720;

static int rows_for(const WispChart *chart, int columns) {
    return (chart->panel_count + columns - 1) / columns;
}

static void complete_size(WispChart *chart) {
    if (chart->width > 0)
        return;
    const int columns = (int)lround(sqrt(chart->panel_count));
    const double width = fmax(USUAL_WIDTH, PANEL_WIDTH * columns);
    const double height = fmax(USUAL_HEIGHT, PANEL_HEIGHT * rows_for(chart, columns));
    chart->width = (int)fmin(width, WISP_CHART_MAX_PIXELS);
    chart->height = (int)fmin(height, WISP_CHART_MAX_PIXELS);
}

static double scale_with(const WispChart *chart, int columns) {
    return fmin(chart->width / (columns * PANEL_WIDTH),
                chart->height / (rows_for(chart, columns) * PANEL_HEIGHT));
}

/* The number of columns that leaves the panels largest. */
static int best_columns(const WispChart *chart) {
    int best = 1;
    for (int columns = 2; columns <= chart->panel_count; columns++)
        if (scale_with(chart, columns) > scale_with(chart, best))
            best = columns;
    return best;
}

static void draw_page(cairo_t *cr, const WispChart *chart) {
    const int columns = best_columns(chart);
    const double largest = 1.25 * sqrt(chart->width / USUAL_WIDTH * chart->height / USUAL_HEIGHT);
    const double scale = fmin(scale_with(chart, columns), fmax(largest, 1));
    const double width = chart->width / scale / columns;
    const double height = chart->height / scale / rows_for(chart, columns);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    cairo_scale(cr, scale, scale);
    for (int n = 0; n < chart->panel_count; n++) {
        const int row = n / columns, column = n % columns;
        panel_draw(cr, &chart->panels[n], (Rectangle){column * width, row * height, width, height});
    }
}

static cairo_status_t write_bytes(void *out, const unsigned char *bytes, unsigned count) {
    return fwrite(bytes, 1, count, out) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *create_surface(const WispChart *chart, ChartFormat format, FILE *out) {
    if (format == CHART_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, chart->width, chart->height);
    if (format == CHART_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, out, chart->width, chart->height);
    cairo_surface_t *svg =
        cairo_svg_surface_create_for_stream(write_bytes, out, chart->width, chart->height);
    cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
    return svg;
}

static bool write_chart(const WispChart *chart, ChartFormat format, FILE *out) {
    cairo_surface_t *surface = create_surface(chart, format, out);
    cairo_t *cr = cairo_create(surface);
    draw_page(cr, chart);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (!status && format == CHART_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, out);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    const int write_error = errno;
    cairo_surface_destroy(surface);
    errno = ferror(out) ? write_error : status == CAIRO_STATUS_NO_MEMORY ? ENOMEM : EIO;
    return !status;
}

__attribute__((visibility("default")))
const ChartModule wisp_chart = {CHART_MODULE_VERSION, complete_size, write_chart};
