/* A look is a scene's view, with what it leaves open filled in. */
#ifndef WISP_RENDER_VOLUME_VIEW_SETTINGS_H
#define WISP_RENDER_VOLUME_VIEW_SETTINGS_H

#include <stdio.h>

#include "render/snapshot.h"

/* The slice's range and colours stay open, since they follow its values. Adds a note for each thing
 * that the view asks for and the offer lacks. */
WispView view_settings_resolve(const WispView *scene_view, const SceneContents *contents,
                               WispNotes *notes);

/* The parts of a shot that it draws, a bit for each. */
int view_settings_parts(const WispView *view, const SceneContents *contents);

/* Its layers, less those that need more than these parts. */
int view_settings_layers(const WispView *view, int parts);

bool view_settings_show_heat(const WispView *view);

/* What the hands can change, as a scene's `view` block. */
void view_settings_print(const WispView *view, const WispGrid *grid, FILE *out);

#endif
