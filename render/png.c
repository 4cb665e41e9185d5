#include "render/png.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>

#include "base/replacement.h"

/* libpng's simple interface tags the picture as sRGB, and picks the best filter for each row. */
static bool write_draft(const char *path, int width, int height, const unsigned char *rgb) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    errno = 0;
    FILE *out = fopen(path, "wbe");
    if (!out)
        return false;
    const bool written = png_image_write_to_stdio(&image, out, false, rgb, 0, NULL);
    return fclose(out) == 0 && written;
}

bool png_save(const char *name, int width, int height, const unsigned char *rgb, bool overwrite,
              WispError *error) {
    Replacement file;
    if (!replacement_begin(&file, name, overwrite, error))
        return false;
    if (write_draft(file.draft, width, height, rgb))
        return replacement_commit(&file, error);
    replacement_fail(&file, error);
    replacement_abandon(&file);
    return false;
}
