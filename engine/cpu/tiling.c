#include "engine/cpu/tiling.h"

/* Rows are cut at multiples of this, which leaves whole vectors on both sides. */
enum { ROW_GRAIN = 64 };

static int grains(Box box, int axis) {
    return axis == 0 ? (box_length(box, 0) - 1) / ROW_GRAIN + 1 : box_length(box, axis);
}

Tiling tiling_of(Box box, int work) {
    Tiling tiling = {box, {1, 1, 1}};
    const int64_t wanted = box_points(box) * work / TILE_POINTS;
    int left = wanted < CPU_MAX_TILES ? (int)wanted : CPU_MAX_TILES;
    for (int axis = 2; axis >= 0 && left > 1; axis--) {
        tiling.parts[axis] = int_min(left, grains(box, axis));
        left /= tiling.parts[axis];
    }
    return tiling;
}

int tiling_cut(const Tiling *tiling, int axis, int part) {
    if (part == 0 || part == tiling->parts[axis])
        return part == 0 ? tiling->box.low[axis] : tiling->box.high[axis];
    const int64_t grain = (int64_t)grains(tiling->box, axis) * part / tiling->parts[axis];
    return tiling->box.low[axis] + (int)grain * (axis == 0 ? ROW_GRAIN : 1);
}

Box tiling_tile(const Tiling *tiling, int index) {
    Box tile = tiling->box;
    for (int axis = 0; axis < 3; axis++) {
        if (tiling->parts[axis] == 1)
            continue;
        const int part = index % tiling->parts[axis];
        index /= tiling->parts[axis];
        tile.low[axis] = tiling_cut(tiling, axis, part);
        tile.high[axis] = tiling_cut(tiling, axis, part + 1);
    }
    return tile;
}
