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
