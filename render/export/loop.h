/* Makes a run of pictures loop with no seam. The first few are held back, and the last few fade
 * into them. */
#ifndef WISP_RENDER_EXPORT_LOOP_H
#define WISP_RENDER_EXPORT_LOOP_H

#include "base/error.h"
#include "render/pixels.h"

/* Set the first four. With no overlap it changes nothing. Free `held`. */
typedef struct {
    PixelFormat format;
    int64_t pixels;  /* of a picture */
    int64_t total;   /* pictures to come */
    int64_t overlap; /* of which this many are held back; at most half */
    int64_t taken;
    char *held;
} Loop;

bool loop_open(Loop *loop, WispError *error);

/* Takes the next picture, which it may change. Returns whether it is to be shown. */
bool loop_take(Loop *loop, void *picture);

#endif
