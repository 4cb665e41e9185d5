/* Maps keys and drags to changes of the view, and to requests for the thread that makes frames. */
#ifndef WISP_RENDER_UI_CONTROLS_H
#define WISP_RENDER_UI_CONTROLS_H

#include "render/ui/sliders.h"
#include "render/volume/view_settings.h"

/* `paused` and `parts` hold until they are changed. The others accumulate until they are taken. */
typedef struct {
    bool paused;
    int parts; /* the parts of a snapshot that the view needs */
    bool quit, restart;
    int steps; /* frames forward, or back */
    bool seeks;
    double position; /* where to seek in a frame file, from 0 to 1 */
    bool stirs;
    WispStir stir;
    int tuned; /* how many of `numbers` */
    WispNumber numbers[8];
    bool saves; /* the scene, with `view` */
    ViewChanges view;
} UserRequests;

/* Adds a number to be set, in place of an earlier one with its key. */
void requests_tune(UserRequests *requests, const WispNumber *number);

typedef enum { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_STIR, DRAG_ADD_SMOKE, DRAG_SCRUB } Drag;

typedef struct {
    SceneContents contents;
    WispView view, initial_view;
    bool is_playback; /* the source is a frame file, not a simulation */
    double time;
    UserRequests requests;
    Sliders sliders;
    bool shows_help, hides_text, wants_screenshot, wants_print;
    Drag drag;
    Input pointer;               /* the last input */
    float last_stir_position[2]; /* the pointer at the last controls_stir */
} Controls;

const char *controls_help(const Controls *c);

/* Applies an input event, and returns whether the picture must be redrawn. */
bool controls_handle_input(Controls *c, const Input *input);

/* Turns the pointer's movement during the last `seconds` into a request to stir. */
void controls_stir(Controls *c, double seconds);

#endif
