/* The colour bar, text panels and timeline. Call each between draw2d_begin and draw2d_end. */
#ifndef WISP_RENDER_UI_OVERLAY_H
#define WISP_RENDER_UI_OVERLAY_H

#include "render/ui/draw2d.h"
#include "render/volume/colormap.h"

/* Draws the colour bar in the bottom right corner, with the field's name and unit. */
void overlay_legend(Draw2d *s, const Legend *legend);

typedef enum { PANEL_STATUS, PANEL_HELP, PANEL_NOTE, PANEL_ERROR } Panel;

/* Draws text on a dark background, from `top` down. Returns the `top` for the next panel. */
int overlay_panel(Draw2d *s, int top, Panel kind, const char *text);

/* Draws a bar along the bottom, filled up to `position`, from 0 to 1. */
void overlay_timeline(Draw2d *s, double position);

#endif
