/* Adapts a window's resolution and frame rate, so that it stays responsive and leaves time for the
 * simulation. */
#ifndef WISP_RENDER_UI_FRAME_PACING_H
#define WISP_RENDER_UI_FRAME_PACING_H

#include <stdbool.h>

typedef struct {
    bool software;
    double rays;    /* the budget for one picture */
    double seconds; /* the time that the last picture took */
} FramePacing;

FramePacing frame_pacing_start(bool software);

/* The resolution scale, at most 1. A `still` picture, which will stay on screen, may take
 * longer. */
float frame_pacing_scale(const FramePacing *e, int width, int height, bool still);

/* Adjusts the budget after a picture of `rays` rays, which took `seconds`, of which `ray_seconds`
 * went to the rays. */
void frame_pacing_update(FramePacing *e, double rays, double seconds, double ray_seconds);

/* The seconds from one picture to the next. `favours_simulation` leaves it most of the time. */
double frame_pacing_interval(const FramePacing *e, bool favours_simulation);

#endif
