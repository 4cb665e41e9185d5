/* Pictures into files: one PNG, a numbered series of them, or MP4 and GIF through ffmpeg. */
#ifndef WISP_RENDER_EXPORT_MOVIE_H
#define WISP_RENDER_EXPORT_MOVIE_H

#include "base/error.h"

typedef enum { MOVIE_STILL, MOVIE_SERIES, MOVIE_MP4, MOVIE_GIF } MovieKind;

/* By its extension, and by whether it holds a number's place such as %04d. */
bool movie_kind(const char *name, MovieKind *kind, WispError *error);

typedef struct {
    int width, height;
    double fps;                 /* pictures a second, whatever `every` is */
    int64_t first, last, every; /* the frames to come: first, first + every, … and last */
    bool overwrite;
    const char *const *inputs; /* files that it must not replace; the list ends with NULL */
} MoviePlan;

/* Steps through first, first + every, … and always includes `last`. After `last` it gives more. */
static inline int64_t movie_next_index(int64_t index, int64_t every, int64_t last) {
    return index < last && index + every > last ? last : index + every;
}

typedef struct Movie Movie;

/* Refuses at once whatever it would refuse later, and then leaves nothing behind. */
Movie *movie_open(const char *name, const MoviePlan *plan, WispError *error);

/* Takes sRGB bytes as [height][width][3], from the top row down. A still keeps the last. */
bool movie_add(Movie *m, int64_t frame, const unsigned char *rgb, WispError *error);

/* Finishes with the pictures that came. With none, or if `error` holds a failure, an existing film
 * or series stays as it was. Takes NULL. */
bool movie_close(Movie *m, WispError *error);

#endif
