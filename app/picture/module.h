/* The renderer as a module, picture.so, so that libwisp needs no graphics library until it draws.
 */
#ifndef WISP_APP_PICTURE_MODULE_H
#define WISP_APP_PICTURE_MODULE_H

#include "render/snapshot.h"

enum { PICTURE_MODULE_VERSION = 2 };

typedef struct {
    int version;

    /* As in render/volume/view_settings.h. */
    WispView (*resolve)(const WispView *scene_view, const SceneContents *contents,
                        WispNotes *notes);
    int (*parts)(const WispView *view, const SceneContents *contents);

    /* Draws with no display, into sRGB bytes as [height][width][3]. */
    bool (*draw)(const Snapshot *snapshot, const WispView *view, int width, int height,
                 unsigned char *rgb, WispError *error);
} PictureModule;

#endif
