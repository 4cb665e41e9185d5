/* A box cut into tiles. The cuts depend on the box alone, so that any number of threads gives the
 * same bits. */
#ifndef WISP_ENGINE_CPU_TILING_H
#define WISP_ENGINE_CPU_TILING_H

#include "engine/view.h"

enum { CPU_MAX_TILES = 256 };

/* A smaller tile would not be worth waking a thread for. */
enum { TILE_POINTS = 4096 };

typedef struct {
    Box box;
    int parts[3];
} Tiling;

/* Tiles a box whose points each cost as much as `work` ordinary ones. */
Tiling tiling_of(Box box, int work);

/* The coordinate at which a part begins. For part = parts[axis], it is the end of the box. */
int tiling_cut(const Tiling *tiling, int axis, int part);

/* Tiles are counted along i first. */
Box tiling_tile(const Tiling *tiling, int index);

static inline int tiling_count(const Tiling *tiling) {
    return tiling->parts[0] * tiling->parts[1] * tiling->parts[2];
}

#endif
