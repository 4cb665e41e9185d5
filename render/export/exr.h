/* One picture as an OpenEXR file. */
#ifndef WISP_RENDER_EXPORT_EXR_H
#define WISP_RENDER_EXPORT_EXR_H

#include "base/error.h"
#include "render/pixels.h"

/* Writes R, G, B, A and the layer `emission` as half floats, and Z as floats. After a failure, an
 * existing file is as it was. */
bool exr_save(const char *name, int width, int height, const LinearPixel *pixels, bool overwrite,
              WispError *error);

#endif
