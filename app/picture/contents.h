/* What a scene or a frame file has to show, for the command and for the library. */
#ifndef WISP_APP_PICTURE_CONTENTS_H
#define WISP_APP_PICTURE_CONTENTS_H

#include "app/api/wisp.h"
#include "render/snapshot.h"

/* `file` is NULL for a simulation. A draft samples the obstacles more coarsely. */
SceneContents contents_of_scene(const WispSceneInfo *info, const WispFramesInfo *file,
                                bool is_draft);

/* The size of one part of a snapshot. */
size_t contents_bytes(const SceneContents *contents, int part);

/* The channel that fills a part of a snapshot. */
static inline WispChannel channel_of_part(const WispView *view, int part) {
    if (part == SNAPSHOT_VELOCITY)
        return WISP_SHOW_VELOCITY;
    if (part >= SNAPSHOT_FLAME)
        return (WispChannel)(part == SNAPSHOT_FLAME ? view->flame_channel
                                                    : view->dye_channel + part - SNAPSHOT_DYES);
    return (WispChannel)(part == WISP_SHOW_DENSITY && view->scalar > 0
                             ? WISP_NAMED_SCALAR + view->scalar - 1
                             : part);
}

#endif
