#include "render/export/screenshot.h"

#include <stdlib.h>
#include <unistd.h>

#include "render/export/movie.h"

bool screenshot_save(Compositor *s, const WispView *view, int width, int height, ShortText *name,
                     WispError *error) {
    int number = 0;
    do
        text_format(name->text, sizeof name->text, "wisp-%04d.png", ++number);
    while (access(name->text, F_OK) == 0);
    Movie *still = movie_open(name->text, &(MoviePlan){width, height, .fps = 1, .every = 1}, error);
    unsigned char *rgb = still ? error_calloc(error, (int64_t)width * height, 3) : NULL;
    const bool added = rgb && compositor_capture(s, view, width, height, PIXELS_RGB, rgb, error) &&
                       movie_add(still, 0, rgb, error);
    free(rgb);
    return movie_close(still, error) && added;
}
