/* A panel of sliders at the window's right edge, in groups that fold. */
#ifndef WISP_RENDER_UI_SLIDERS_H
#define WISP_RENDER_UI_SLIDERS_H

#include "render/snapshot.h"
#include "render/ui/draw2d.h"
#include "render/ui/input.h"

enum { MAX_SLIDERS = 400 };

typedef struct {
    int count;
    WispNumber items[MAX_SLIDERS];
} SceneNumbers;

typedef struct {
    WispNumber number;
    double low, high; /* its ends */
    bool starts_group, is_open;
} Slider;

/* Initialise it to {0}. */
typedef struct {
    bool is_shown;
    int count;
    Slider items[MAX_SLIDERS];
    int scroll;                                  /* rows above the top */
    Slider *held;                                /* by the pointer */
    int width, height, row_height, letter_width; /* of the last drawing, in pixels */
} Sliders;

/* Shows these numbers. If they have the keys of the last, each slider keeps its ends and its
 * group stays as open as it was. */
void sliders_set(Sliders *s, const SceneNumbers *numbers, const WispGrid *grid);

/* Returns whether the input was meant for the panel. `moved` gets the number that it changed, or
 * NULL. */
bool sliders_handle_input(Sliders *s, const Input *input, const WispNumber **moved);

void sliders_draw(Sliders *s, Draw2d *target);

#endif
