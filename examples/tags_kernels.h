/* The kernel of tags.c. */
#include "engine/kernel.h"

enum { ADD, MULTIPLY, OPERATIONS };

typedef struct {
    View z, x, y;
    int operation;
} CombineArgs;

/* Compiled once for each operation, so the choice is gone from the loop. */
KERNEL_BY(combine, CombineArgs, TAG(operation, OPERATIONS)) {
    const Real x = AT(a->x, at.i), y = AT(a->y, at.i);
    AT(a->z, at.i) = a->operation == ADD ? x + y : x * y;
}
