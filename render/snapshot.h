/* Shot: one moment of a scene, as the renderer takes it. */
#ifndef WISP_RENDER_SNAPSHOT_H
#define WISP_RENDER_SNAPSHOT_H

#include "base/types.h"
#include "base/view.h"

/* A shot's parts are the channels, and then the distance to the obstacles. */
enum { SNAPSHOT_SDF = WISP_CHANNEL_COUNT, SNAPSHOT_PARTS };

/* What a scene or a frame file has to show. */
typedef struct {
    int generation; /* counts the scenes that were loaded */
    WispGrid grid;
    int parts; /* a bit for each */
    int64_t particles;
    bool smoke_is_particles; /* so that the density only repeats them */
    bool lacks_particles;    /* that its scene has */
    int fineness;            /* of the distances' grid */
    bool obstacles_move;
} SceneContents;

typedef struct {
    WispTarget floats;
    unsigned buffer; /* OpenGL's, which holds them in place of the host; or 0 */
    WispSpan span;
} SnapshotPart;

typedef struct {
    SceneContents contents;
    int parts; /* those that are filled */
    SnapshotPart part[SNAPSHOT_PARTS];
    int64_t frame;
    double time;
} Snapshot;

static inline bool has_part(int parts, int part) {
    return parts >> part & 1;
}

static inline int64_t longest_cells(const WispGrid *grid) {
    const int64_t *n = grid->cells, most = n[0] > n[1] ? n[0] : n[1];
    return most > n[2] ? most : n[2];
}

/* In metres. It is the renderer's unit of length, and the box's lowest corner is its origin. */
static inline double longest_side(const WispGrid *grid) {
    return (double)longest_cells(grid) * grid->spacing;
}

#endif
