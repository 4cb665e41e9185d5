/* The names of a view's options, as scene files spell them. Each list ends in NULL. */
#ifndef WISP_BASE_VIEW_NAMES_H
#define WISP_BASE_VIEW_NAMES_H

#include "base/view.h"

extern const char *const layer_names[];  /* by bit */
extern const char *const slice_names[];  /* by WispChannel, up to the particles */
extern const char *const colors_names[]; /* by WispColors */
extern const char *const axis_names[];

static inline const char *slice_name(const WispView *view) {
    return view->slice.field == WISP_SHOW_DENSITY && view->scalar > 0
               ? view->scalar_name
               : slice_names[view->slice.field];
}

#endif
