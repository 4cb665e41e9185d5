/* Saves the window's picture at full quality. */
#ifndef WISP_RENDER_EXPORT_SCREENSHOT_H
#define WISP_RENDER_EXPORT_SCREENSHOT_H

#include "base/text.h"
#include "render/compositor.h"

/* The first of wisp-0001.EXTENSION, wisp-0002.EXTENSION … that is not there yet. */
ShortText screenshot_free_name(const char *extension);

/* Saves the picture as a PNG under such a name. */
bool screenshot_save(Compositor *s, const WispView *view, int width, int height, ShortText *name,
                     WispError *error);

#endif
