/* Snapshot: one frame of a scene, in the form that the renderer takes. */
#ifndef WISP_RENDER_SNAPSHOT_H
#define WISP_RENDER_SNAPSHOT_H

#include "base/types.h"
#include "base/view.h"

/* A snapshot's parts are the channels, the obstacles' signed distance field (SDF), the velocity,
 * the flame and three dyes. */
enum {
    SNAPSHOT_SDF = WISP_CHANNEL_COUNT,
    SNAPSHOT_VELOCITY,
    SNAPSHOT_FLAME,
    SNAPSHOT_DYES,
    SNAPSHOT_PARTS = SNAPSHOT_DYES + 3
};
enum { SNAPSHOT_DYE_PARTS = 7 << SNAPSHOT_DYES };

/* What a scene or a frame file has to show. */
typedef struct {
    int generation; /* grows each time a scene is loaded */
    WispGrid grid;
    int parts; /* a bit for each part that is available */
    int64_t particles;
    bool smoke_is_particles; /* the density is only derived from the particles */
    bool lacks_particles;    /* the scene has particles, but the frame file does not */
    int fineness;            /* the SDF's cells per grid cell, along an axis */
    int detail;              /* the grid's cells per cell of the flow */
    int particle_cell;       /* the unit of the particles' positions, in the grid's cells */
    bool obstacles_move;
} SceneContents;

typedef struct {
    WispTarget floats;
    unsigned buffer; /* the OpenGL buffer that holds them instead of the host, or 0 */
    WispSpan span;
} SnapshotPart;

typedef struct {
    SceneContents contents;
    int parts; /* a bit for each part that is filled */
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

/* The box's longest side, in metres. It is the renderer's unit of length, and the box's lowest
 * corner is the renderer's origin. */
static inline double longest_side(const WispGrid *grid) {
    return (double)longest_cells(grid) * grid->spacing;
}

#endif
