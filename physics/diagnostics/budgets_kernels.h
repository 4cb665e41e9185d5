#include "engine/kernel.h"

typedef struct {
    Grid grid;
    View volume;
} ClosedVolumeArgs;

KERNEL_SUM(budget_closed_volume, ClosedVolumeArgs) {
    return (Wide)(1 - AT(a->volume, grid_index(&a->grid, at)));
}
