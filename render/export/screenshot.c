#include "render/export/screenshot.h"

#include <stdlib.h>

#include "base/output_file.h"
#include "render/export/movie.h"

ShortText screenshot_free_name(const char *extension) {
    ShortText name;
    int number = 0;
    do
        text_format(name.text, sizeof name.text, "wisp-%04d.%s", ++number, extension);
    while (path_exists(name.text));
    return name;
}

bool screenshot_save(Compositor *s, const WispView *view, int width, int height, ShortText *name,
                     WispError *error) {
    *name = screenshot_free_name("png");
    Movie *still = movie_open(name->text, &(MoviePlan){width, height, .fps = 1, .every = 1}, error);
    unsigned char *rgb = still ? error_calloc(error, (int64_t)width * height, 3) : NULL;
    const bool added = rgb && compositor_capture(s, view, width, height, PIXELS_RGB, rgb, error) &&
                       movie_add(still, 0, rgb, error);
    free(rgb);
    return movie_close(still, error) && added;
}
