/* One picture as a PNG file. */
#ifndef WISP_RENDER_EXPORT_PNG_H
#define WISP_RENDER_EXPORT_PNG_H

#include "base/error.h"

/* Takes sRGB bytes as [height][width][3], or [4] with a straight alpha. After a failure, an
 * existing file is as it was. */
bool png_save(const char *name, int width, int height, bool has_alpha, const unsigned char *rgb,
              bool overwrite, WispError *error);

#endif
