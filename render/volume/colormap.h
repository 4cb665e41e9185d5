/* Colour maps whose lightness rises evenly, and the range of values that one spans. */
#ifndef WISP_RENDER_VOLUME_COLORMAP_H
#define WISP_RENDER_VOLUME_COLORMAP_H

#include "base/view.h"

/* Between sRGB's encoding and light. */
float srgb_to_linear(double encoded);

/* The sRGB colour at a place from 0 to 1. */
void colormap_sample(WispColors map, double place, float rgb[3]);

typedef struct {
    int field; /* WispChannel */
    WispColors map;
    double low, high;
} Legend;

/* The look's own range and map, or else ones for these values. So that it does not flicker, the
 * range of `before` stays for as long as it suits them. Start that as {0}. */
Legend colormap_legend(const WispView *view, WispSpan values, const Legend *before);

#endif
