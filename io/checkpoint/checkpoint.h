/* Checkpoint files, in the format of docs/checkpoints.md. */
#ifndef WISP_IO_CHECKPOINT_CHECKPOINT_H
#define WISP_IO_CHECKPOINT_CHECKPOINT_H

#include "base/archive.h"
#include "base/error.h"
#include "physics/scene.h"

enum { CHECKPOINT_FORMAT = 2 };

/* The root attribute that holds the format number. Only checkpoints have it. */
#define CHECKPOINT_FORMAT_ATTRIBUTE "wisp_checkpoint_format"

typedef struct {
    const Scene *scene;
    const char *yaml; /* the resolved scene as text */
    WispPrecision precision;
    const char *version, *engine;
    const char *steered; /* to write: the scene with what has been set since it began, or NULL */
} CheckpointHeader;

/* Saves or restores a simulation's state through the archive. The archive records its own failures,
 * so this need not. `steered` is the file's. */
typedef bool CheckpointSerializer(void *state, const Archive *archive, const char *steered,
                                  WispError *error);

/* Writes a checkpoint atomically, and syncs it to disk. */
bool checkpoint_write(const char *path, const CheckpointHeader *header,
                      CheckpointSerializer *serialize, void *state, WispError *error);

/* Checks that a run with this header may resume from the file, and only then restores its state. */
bool checkpoint_read(const char *path, const CheckpointHeader *header,
                     CheckpointSerializer *serialize, void *state, WispError *error);

#endif
