/* A picture in memory, as [height][width] pixels from the top row down. */
#ifndef WISP_RENDER_PIXELS_H
#define WISP_RENDER_PIXELS_H

#include <stddef.h>

typedef enum {
    PIXELS_RGB,   /* sRGB bytes */
    PIXELS_RGBA,  /* the same with a straight alpha, and no backdrop */
    PIXELS_LINEAR /* a LinearPixel, with no backdrop, bloom or tone curve */
} PixelFormat;

#define PIXEL_FAR 1e10f

typedef struct {
    float color[3], alpha; /* premultiplied, and with the emission */
    float emission[3];
    float depth; /* in metres along the camera's axis, or PIXEL_FAR */
} LinearPixel;

static inline size_t pixel_bytes(PixelFormat format) {
    return format == PIXELS_LINEAR ? sizeof(LinearPixel) : format == PIXELS_RGBA ? 4 : 3;
}

#endif
