#include "base/partition.h"

#include <math.h>

Block block_overlap(Block a, Block b) {
    Block both;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a_end = a.first[axis] + a.count[axis], b_end = b.first[axis] + b.count[axis];
        const int64_t end = a_end < b_end ? a_end : b_end;
        both.first[axis] = a.first[axis] > b.first[axis] ? a.first[axis] : b.first[axis];
        both.count[axis] = end > both.first[axis] ? end - both.first[axis] : 0;
    }
    return both;
}

/* A cell on a block's surface costs about two more. A cut across x also shortens the rows, and one
 * across y shares a rising plume unevenly. */
static double cost_of(Partition p, const int64_t cells[3]) {
    static const double surface_cost[3] = {3, 2.02, 2};
    double volume = 1, surface = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double length = ceil((double)cells[axis] / p.parts[axis]);
        volume *= length;
        surface += surface_cost[axis] * fmin(p.parts[axis] - 1, 2) / length;
    }
    return volume * (1 + surface);
}

Partition partition_choose(const int64_t cells[3], int ranks) {
    Partition best = {{1, 1, 1}};
    for (int x = 1; x <= ranks && x <= cells[0]; x++)
        for (int y = 1; x * y <= ranks && y <= cells[1]; y++) {
            const int z = ranks / (x * y);
            const Partition p = {{x, y, z < cells[2] ? z : (int)cells[2]}};
            if (cost_of(p, cells) < cost_of(best, cells))
                best = p;
        }
    return best;
}

Block partition_block(Partition p, const int64_t cells[3], int rank) {
    if (rank >= p.parts[0] * p.parts[1] * p.parts[2])
        return (Block){{cells[0], cells[1], cells[2]}, {0, 0, 0}};
    Block block;
    for (int axis = 0; axis < 3; rank /= p.parts[axis++]) {
        const int part = rank % p.parts[axis];
        block.first[axis] = partition_cut(cells[axis], p.parts[axis], part);
        block.count[axis] = partition_cut(cells[axis], p.parts[axis], part + 1) - block.first[axis];
    }
    return block;
}
