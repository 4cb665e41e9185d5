/* The library has a kernel of this name too. */
#include "engine/kernel.h"

typedef struct {
    View x;
} FillArgs;

KERNEL(vector_fill, FillArgs) {
    AT(a->x, at.i) += 1;
}
