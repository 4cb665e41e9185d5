/* A box cut into tiles. The cuts depend on the box alone, so that any number of threads gives the
 * same bits. */
#ifndef WISP_ENGINE_CPU_TILING_H
#define WISP_ENGINE_CPU_TILING_H

#include "engine/view.h"

enum { CPU_MAX_TILES = 256 };

/* Less work than this is not worth a thread's waking. */
enum { TILE_POINTS = 4096 };

typedef struct {
    Box box;
    int parts[3];
} Tiling;

/* For points that each do the `work` of so many plain ones. */
Tiling tiling_of(Box box, int work);

/* Where a part begins, or for parts[axis], where the last ends. */
int tiling_cut(const Tiling *tiling, int axis, int part);

/* Tiles are counted along i first. */
Box tiling_tile(const Tiling *tiling, int index);

static inline int tiling_count(const Tiling *tiling) {
    return tiling->parts[0] * tiling->parts[1] * tiling->parts[2];
}

#endif
