/* The live view: a window that shows shots and takes wishes. For the main thread. */
#ifndef WISP_RENDER_UI_VIEWER_H
#define WISP_RENDER_UI_VIEWER_H

#include <stdio.h>

#include "render/ui/controls.h"
#include "render/ui/window.h"

typedef struct Viewer Viewer;

typedef enum {
    VIEWER_OF_DEMO,
    VIEWER_OF_RUN, /* whose speed comes first */
    VIEWER_OF_FILE
} ViewerKind;

/* What the text on screen says, beside what the shot tells. */
typedef struct {
    const char *name, *engine, *device; /* the last two are NULL for a frame file */
    double steps_per_second;
    double position;        /* of a frame file, that is played */
    const char *error_text; /* empty if there is none */
} Caption;

Viewer *viewer_open(ViewerKind kind, WispError *error);
void viewer_close(Viewer *v);

Window *viewer_window(const Viewer *v);
int64_t viewer_pictures(const Viewer *v); /* drawn so far */

/* Takes a look for the shots to come. Where it is as the last one was, the hands' changes stay. */
void viewer_set_view(Viewer *v, const WispView *view, const SceneContents *contents);

void viewer_pause(Viewer *v, bool paused);

/* Shows a few words for a few seconds. */
void viewer_note(Viewer *v, const char *text);

bool viewer_show(Viewer *v, const Snapshot *snapshot, WispError *error);

/* Draws what has changed. A printed view goes to `out`. */
bool viewer_draw(Viewer *v, const Caption *caption, FILE *out, WispError *error);

/* Takes input until the next picture is due. */
UserRequests viewer_process_input(Viewer *v);

#endif
