/* Fills in what a scene's `view` leaves open, and finds the data that it needs. */
#ifndef WISP_RENDER_VOLUME_VIEW_SETTINGS_H
#define WISP_RENDER_VOLUME_VIEW_SETTINGS_H

#include <stdio.h>

#include "render/snapshot.h"

/* Returns the view with its defaults filled in, except the slice's range and colours, which follow
 * the values. Adds a note for each field that the view needs and the contents lack. */
WispView view_settings_resolve(const WispView *scene_view, const SceneContents *contents,
                               WispNotes *notes);

/* The parts of a snapshot that the view draws, a bit for each. */
int view_settings_parts(const WispView *view, const SceneContents *contents);

/* The view's layers that can be drawn from these parts. */
int view_settings_layers(const WispView *view, int parts);

bool view_settings_show_heat(const WispView *view);

/* The number that a resolved view has for a key that the scene leaves out, or NaN. */
double view_settings_chosen(const WispView *view, const char *key);

/* What the mouse and the keys can change, as YAML. Each is empty if it is as before. */
typedef struct {
    char camera[256], layers[64], slice[256];
} ViewChanges;

ViewChanges view_settings_changes(const WispView *view, const WispView *before,
                                  const WispGrid *grid);

/* Prints what the user can change in the window, as a scene's `view` block. */
void view_settings_print(const WispView *view, const WispGrid *grid, FILE *out);

#endif
