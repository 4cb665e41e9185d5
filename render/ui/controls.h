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
    double share; /* of a frame file's length */
    bool stirs;
    WispStir stir;
} Wishes;

typedef enum { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_STIR, DRAG_PUFF, DRAG_SCRUB } Drag;

typedef struct {
    Offer offer;
    WispView look, first_look;
    bool plays; /* a frame file, and not a simulation */
    double time;
    Wishes wishes;
    bool shows_help, hides_text, wants_screenshot, wants_print;
    Drag drag;
    Input pointer;       /* its last input */
    float stirred_at[2]; /* where it was at the last controls_stir */
} Controls;

const char *controls_help(const Controls *c);

/* Gives whether the picture has changed. */
bool controls_take(Controls *c, const Input *input);

/* Turns the pointer's way over the last so many seconds into a wish. */
void controls_stir(Controls *c, double seconds);

#endif
