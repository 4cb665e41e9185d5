/* Inspects the scene stored in a frame file, whose mesh files may no longer exist. */
#ifndef WISP_IO_SCENE_STORED_H
#define WISP_IO_SCENE_STORED_H

#include "io/scene/warnings.h"

typedef struct {
    bool has_region; /* particles.region is given */
    bool has_forces;
    char *obstacles; /* the available ones as YAML, or NULL if all are; the caller frees it */
    /* A warning for each obstacle whose mesh cannot be read. */
    Warnings left_out;
} StoredScene;

bool scene_inspect_stored(const char *yaml, const char *name, StoredScene *stored,
                          WispError *error);

#endif
