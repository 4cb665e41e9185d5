/* A look is a scene's view, with what it leaves open filled in. */
#ifndef WISP_RENDER_VOLUME_VIEW_SETTINGS_H
#define WISP_RENDER_VOLUME_VIEW_SETTINGS_H

#include <stdio.h>

#include "render/snapshot.h"

/* The slice's range and colours stay open, since they follow its values. Adds a note for each thing
 * that the view asks for and the offer lacks. */
WispView look_resolve(const WispView *view, const Offer *offer, WispNotes *notes);

/* The parts of a shot that it draws, a bit for each. */
int look_parts(const WispView *look, const Offer *offer);

/* Its layers, less those that need more than these parts. */
int look_layers(const WispView *look, int parts);

bool look_shows_heat(const WispView *look);

/* What the hands can change, as a scene's `view` block. */
void look_print(const WispView *look, const WispGrid *grid, FILE *out);

#endif
