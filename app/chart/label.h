/* A line of text on a chart. */
#ifndef WISP_APP_CHART_LABEL_H
#define WISP_APP_CHART_LABEL_H

#include <cairo.h>
#include <stdbool.h>

typedef struct {
    char text[512];
    double size, width;
    bool is_bold;
} Label;

/* Measures a text, which may be NULL. One that is wider than `room` loses its middle. */
Label label_of(cairo_t *cr, const char *text, double size, bool is_bold, double room);

/* y is the height of the text's middle. `anchor` is 0 if x is its left end, and 1 if its right. */
void label_draw(cairo_t *cr, const Label *label, double x, double y, double anchor);

#endif
