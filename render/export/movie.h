/* Writes pictures as one PNG or OpenEXR file, a numbered series of them, or an MP4 or GIF through
 * ffmpeg. */
#ifndef WISP_RENDER_EXPORT_MOVIE_H
#define WISP_RENDER_EXPORT_MOVIE_H

#include "base/error.h"
#include "render/pixels.h"

typedef enum { MOVIE_STILL, MOVIE_SERIES, MOVIE_MP4, MOVIE_GIF } MovieKind;

/* Finds the kind from the name's extension, and from whether it holds a pattern such as %04d. */
bool movie_kind(const char *name, MovieKind *kind, WispError *error);

typedef struct {
    int width, height;
    double fps;                 /* pictures a second, whatever `every` is */
    int64_t first, last, every; /* the frames to come: first, first + every, … and last */
    bool overwrite;
    const char *const *inputs; /* files that it must not replace; the list ends with NULL */
    PixelFormat format;        /* linear for OpenEXR, and RGB for a film */
} MoviePlan;

/* The index after `index` in first, first + every, …, last. After `last` it returns a larger
 * one. */
static inline int64_t movie_next_index(int64_t index, int64_t every, int64_t last) {
    return index < last && index + every > last ? last : index + every;
}

typedef struct Movie Movie;

/* Checks the names and the plan before anything is drawn. A failure leaves no file behind. */
Movie *movie_open(const char *name, const MoviePlan *plan, WispError *error);

/* Adds a picture in the plan's format. A still keeps the last. */
bool movie_add(Movie *m, int64_t frame, const void *pixels, WispError *error);

/* Finishes the file with the pictures added so far. If there are none, or `error` holds a failure,
 * an existing film or series stays unchanged. Accepts NULL. */
bool movie_close(Movie *m, WispError *error);

#endif
