/* The decomposition of a grid into one block for each rank. */
#ifndef WISP_BASE_PARTITION_H
#define WISP_BASE_PARTITION_H

#include <stdint.h>

/* Ranks count the blocks along x first. Any that are left over get an empty block. */
typedef struct {
    int parts[3];
} Partition;

/* The cells with first ≤ index < first + count. */
typedef struct {
    int64_t first[3], count[3];
} Block;

static inline Block block_of_grid(const int64_t cells[3]) {
    const Block whole = {{0, 0, 0}, {cells[0], cells[1], cells[2]}};
    return whole;
}
static inline int64_t block_items(Block b) {
    return b.count[0] * b.count[1] * b.count[2];
}
/* A cell's place in a dense array of the block, with x fastest. */
static inline int64_t block_index(Block b, int64_t x, int64_t y, int64_t z) {
    return ((z - b.first[2]) * b.count[1] + y - b.first[1]) * b.count[0] + x - b.first[0];
}
Block block_overlap(Block a, Block b);

/* The partition whose largest block has the fewest cells and the least surface. */
Partition partition_choose(const int64_t cells[3], int ranks);
Block partition_block(Partition partition, const int64_t cells[3], int rank);

/* The first of `count` items that belongs to a part, if they are shared evenly. */
static inline int64_t partition_cut(int64_t count, int parts, int part) {
    return count * part / parts;
}
/* The part that an item belongs to. */
static inline int partition_part_of(int64_t count, int parts, int64_t item) {
    return (int)(((item + 1) * parts - 1) / count);
}

#endif
