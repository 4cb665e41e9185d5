/* The live view: a window that shows snapshots and collects the user's requests. Main thread
 * only. */
#ifndef WISP_RENDER_UI_VIEWER_H
#define WISP_RENDER_UI_VIEWER_H

#include <stdio.h>

#include "render/ui/controls.h"
#include "render/ui/window.h"

typedef struct Viewer Viewer;

typedef enum {
    VIEWER_OF_DEMO,
    VIEWER_OF_RUN, /* the simulation's speed has priority over drawing */
    VIEWER_OF_FILE
} ViewerKind;

/* What the status text shows, apart from the snapshot's frame and time. */
typedef struct {
    const char *name, *engine, *device; /* the last two are NULL for a frame file */
    double steps_per_second;
    double position;        /* of playback in a frame file, from 0 to 1 */
    const char *error_text; /* empty if there is none */
} Caption;

Viewer *viewer_open(ViewerKind kind, WispError *error);
void viewer_close(Viewer *v);

Window *viewer_window(const Viewer *v);
int64_t viewer_pictures(const Viewer *v); /* drawn so far */

/* Sets the view for the snapshots to come. Where it equals the previous view, the user's own
 * changes are kept. A camera that moves is followed until the user takes it. */
void viewer_set_view(Viewer *v, const WispView *view, const SceneNumbers *numbers,
                     const SceneContents *contents);

void viewer_pause(Viewer *v, bool paused);

/* Shows a few words for a few seconds. */
void viewer_note(Viewer *v, const char *text);

bool viewer_show(Viewer *v, const Snapshot *snapshot, WispError *error);

/* Redraws if anything has changed. A view that the user asks to print goes to `out`. */
bool viewer_draw(Viewer *v, const Caption *caption, FILE *out, WispError *error);

/* Processes input until the next picture is due, and returns the user's requests. */
UserRequests viewer_process_input(Viewer *v);

#endif
