#include "render/export/png.h"

#include <png.h>

#include "base/atomic_file.h"

typedef struct {
    int width, height;
    bool has_alpha;
    const unsigned char *rgb;
} Picture;

/* libpng's simple interface tags the picture as sRGB, and picks the best filter for each row. */
static bool put_picture(FILE *out, const void *data) {
    const Picture *picture = data;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = picture->has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&image, out, false, picture->rgb, 0, NULL);
}

bool png_save(const char *name, int width, int height, bool has_alpha, const unsigned char *rgb,
              bool overwrite, WispError *error) {
    return atomic_file_write(name, overwrite, put_picture,
                             &(Picture){width, height, has_alpha, rgb}, error);
}
