/* Writing a frame file: HDF5 that is also a VTKHDF image with time steps. See docs/frames.md. */
#ifndef WISP_IO_FRAMES_H
#define WISP_IO_FRAMES_H

#include "base/text.h"
#include "physics/scene.h"

enum { FRAMES_FORMAT = 1 };

#define FRAMES_POSITIONS "/particles/position"

Phrase frames_field_path(WispField field);

typedef struct {
    const Scene *scene; /* which must outlive the writer */
    WispPrecision precision;
    int64_t records; /* as planned; more may come */
    const char *version, *engine, *yaml;
} FramesHeader;

typedef struct FrameWriter FrameWriter;

FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error);

/* Once for every frame, in order. */
bool frames_put_diagnostics(FrameWriter *w, const WispDiagnostics *diagnostics, WispError *error);

/* A record is each of the scene's output fields, the particles if they are one, and then a commit,
 * which makes readers count it. */
bool frames_put_field(FrameWriter *w, WispField field, const void *values, WispError *error);
bool frames_put_particles(FrameWriter *w, const void *positions, WispError *error);
bool frames_commit(FrameWriter *w, double time, WispError *error);

bool frames_close(FrameWriter *w, WispError *error);

#endif
