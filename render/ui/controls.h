/* What each key and drag means: a change of the look, or a wish for whatever makes the frames. */
#ifndef WISP_RENDER_UI_CONTROLS_H
#define WISP_RENDER_UI_CONTROLS_H

#include "render/snapshot.h"
#include "render/ui/input.h"

/* The first two stand until they are changed, and the rest add up until they are taken. */
typedef struct {
    bool paused;
    int parts; /* of a shot, that the look needs */
    bool quit, restart;
    int steps; /* frames forward, or back */
    bool seeks;
    double position; /* of a frame file's length */
    bool stirs;
    WispStir stir;
} UserRequests;

typedef enum { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_STIR, DRAG_ADD_SMOKE, DRAG_SCRUB } Drag;

typedef struct {
    SceneContents contents;
    WispView view, initial_view;
    bool is_playback; /* a frame file, and not a simulation */
    double time;
    UserRequests requests;
    bool shows_help, hides_text, wants_screenshot, wants_print;
    Drag drag;
    Input pointer;               /* its last input */
    float last_stir_position[2]; /* where it was at the last controls_stir */
} Controls;

const char *controls_help(const Controls *c);

/* Gives whether the picture has changed. */
bool controls_handle_input(Controls *c, const Input *input);

/* Turns the pointer's way over the last so many seconds into a wish. */
void controls_stir(Controls *c, double seconds);

#endif
