/* Colour maps whose lightness rises evenly, and the range of values that one spans. */
#ifndef WISP_RENDER_VOLUME_COLORMAP_H
#define WISP_RENDER_VOLUME_COLORMAP_H

#include "base/view.h"

/* Convert between an sRGB component and linear intensity. */
float srgb_to_linear(double encoded);
float linear_to_srgb(double light);

/* Gives a map's sRGB colour at `place`, from 0 to 1. */
void colormap_sample(WispColors map, double place, float rgb[3]);

typedef struct {
    int field; /* WispChannel */
    WispColors map;
    double low, high;
    double ambient; /* from which `low` and `high` count */
    char name[72];  /* with its unit */
} Legend;

/* Uses the view's range and map, or else chooses them for these values. To avoid flicker, the range
 * of `before` is kept while it still suits them. The first `before` is {0}. */
Legend colormap_legend(const WispView *view, WispSpan values, const Legend *before);

#endif
