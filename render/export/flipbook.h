/* A sprite sheet: pictures in rows, from the top left. */
#ifndef WISP_RENDER_EXPORT_FLIPBOOK_H
#define WISP_RENDER_EXPORT_FLIPBOOK_H

#include "base/error.h"
#include "render/pixels.h"

/* Set the first five, and free `sheet`. */
typedef struct {
    int columns, rows, width, height; /* the last two are one picture's */
    PixelFormat format;
    int count; /* of the pictures so far */
    char *sheet;
} Flipbook;

bool flipbook_open(Flipbook *book, WispError *error);

/* Returns whether the sheet is now full. */
bool flipbook_add(Flipbook *book, const void *picture);

#endif
