/* Writes an MP4 or a GIF: builds ffmpeg's command line, and replaces the file atomically. */
#ifndef WISP_RENDER_EXPORT_VIDEO_H
#define WISP_RENDER_EXPORT_VIDEO_H

#include "base/atomic_file.h"
#include "render/export/ffmpeg.h"
#include "render/export/movie.h"

typedef struct {
    AtomicFile file;
    Ffmpeg ffmpeg;
    size_t picture_bytes;
    bool has_pictures;
    WispError failure; /* once it is set, ffmpeg and the temporary file are gone */
} Video;

/* `name` must outlive it. If this succeeds, video_close must follow. */
bool video_open(Video *v, const char *name, MovieKind kind, const MoviePlan *plan,
                WispError *error);
bool video_add(Video *v, const unsigned char *rgb, WispError *error);

/* If `error` holds a failure, the film is dropped and an older file stays. */
bool video_close(Video *v, WispError *error);

#endif
