/* What is written over a picture. Each goes between sketch_begin and sketch_end. */
#ifndef WISP_RENDER_UI_OVERLAY_H
#define WISP_RENDER_UI_OVERLAY_H

#include "render/ui/draw2d.h"
#include "render/volume/colormap.h"

/* In the bottom right corner, with the field's name and unit. */
void overlay_legend(Draw2d *s, const Legend *legend);

typedef enum { PANEL_STATUS, PANEL_HELP, PANEL_NOTE, PANEL_ERROR } Panel;

/* Text on a dark ground, from `top` down. Gives where the next may start. */
int overlay_panel(Draw2d *s, int top, Panel kind, const char *text);

/* A line along the bottom, filled up to a share of it. */
void overlay_timeline(Draw2d *s, double position);

#endif
