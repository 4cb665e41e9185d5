/* Checkpoint files, in the format of docs/checkpoints.md. */
#ifndef WISP_IO_CHECKPOINT_CHECKPOINT_H
#define WISP_IO_CHECKPOINT_CHECKPOINT_H

#include "base/archive.h"
#include "base/error.h"
#include "physics/scene.h"

enum { CHECKPOINT_FORMAT = 1 };

/* The root attribute that holds the format, and that no other file has. */
#define CHECKPOINT_FORMAT_ATTRIBUTE "wisp_checkpoint_format"

typedef struct {
    const Scene *scene;
    const char *yaml; /* of that scene, resolved */
    WispPrecision precision;
    const char *version, *engine;
} CheckpointHeader;

/* Passes a simulation's state through the archive. It need not record a failure of the archive. */
typedef bool CheckpointSerializer(void *state, const Archive *archive, WispError *error);

/* All or nothing, and synced. */
bool checkpoint_write(const char *path, const CheckpointHeader *header,
                      CheckpointSerializer *serialize, void *state, WispError *error);

/* Visits only if a run with this header may go on from the file. */
bool checkpoint_read(const char *path, const CheckpointHeader *header,
                     CheckpointSerializer *serialize, void *state, WispError *error);

#endif
