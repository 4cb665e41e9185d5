/* Draws a source's current frame offscreen, and adds the picture to a movie. */
#ifndef WISP_APP_CLI_VIEW_RECORDER_H
#define WISP_APP_CLI_VIEW_RECORDER_H

#include "app/cli/view/source.h"
#include "render/compositor.h"
#include "render/export/movie.h"
#include "render/export/offscreen.h"

/* Initialise `source.job`, and set the rest to zero. */
typedef struct {
    Source source; /* its `is_draft` also selects the draft quality */
    Offscreen context;
    Compositor *compositor;
    Snapshot snapshot;
    int width, height;
    PixelFormat format;
    void *pixels;
    int64_t pictures; /* added so far */
} Recorder;

/* Creates the OpenGL context. The source's job must have its scene. Call recorder_close afterwards,
 * even if this fails. */
bool recorder_open(Recorder *r, int width, int height, PixelFormat format, WispError *error);
/* Closes the source too, but not its job. */
void recorder_close(Recorder *r);

/* Goes to a record of a frame file, or advances a simulation to a frame. Returns false on a failure
 * or a signal. */
bool recorder_seek(Recorder *r, int64_t index, WispError *error);

/* The first draws into `pixels`. The second also adds them to the movie. */
bool recorder_draw(Recorder *r, WispError *error);
bool recorder_add_picture(Recorder *r, Movie *movie, WispError *error);

#endif
