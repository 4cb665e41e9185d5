/* How fine and how often a window draws, so that it keeps its rate and starves nothing. */
#ifndef WISP_RENDER_UI_FRAME_PACING_H
#define WISP_RENDER_UI_FRAME_PACING_H

#include <stdbool.h>

typedef struct {
    bool software;
    double rays;    /* that a picture can afford */
    double seconds; /* that the last one took */
} FramePacing;

FramePacing frame_pacing_start(bool software);

/* Rays along a pixel. A picture that is going to stay may take longer. */
float frame_pacing_scale(const FramePacing *e, int width, int height, bool still);

/* From a picture of so many rays: its seconds, and those of them that went to the rays. */
void frame_pacing_update(FramePacing *e, double rays, double seconds, double ray_seconds);

/* The seconds from one picture to the next. If it `yields`, the simulation needs every core. */
double frame_pacing_interval(const FramePacing *e, bool favours_simulation);

#endif
