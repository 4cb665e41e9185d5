/* The scene in a frame file, whose other files may be gone. */
#ifndef WISP_IO_SCENE_STORED_H
#define WISP_IO_SCENE_STORED_H

#include "io/scene/warnings.h"

typedef struct {
    bool has_region; /* for its particles */
    char *obstacles; /* as YAML, those that can be had; NULL if that is all. The caller frees it. */
    Warnings left_out;
} StoredScene;

bool scene_survey_stored(const char *yaml, const char *name, StoredScene *stored, WispError *error);

#endif
