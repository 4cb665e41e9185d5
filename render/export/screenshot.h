/* Saves the window's picture at full quality. */
#ifndef WISP_RENDER_EXPORT_SCREENSHOT_H
#define WISP_RENDER_EXPORT_SCREENSHOT_H

#include "base/text.h"
#include "render/compositor.h"

/* Saves the picture as the first of wisp-0001.png, wisp-0002.png … that is not there yet. */
bool screenshot_save(Compositor *s, const WispView *view, int width, int height, ShortText *name,
                     WispError *error);

#endif
