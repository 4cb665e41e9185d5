/* The kernel of test_errors.c. */
#include "engine/kernel.h"

typedef struct {
    View x;
    int choice;
} PokeArgs;

KERNEL_SUM_BY(test_poke, PokeArgs, TAG(choice, 2)) {
    AT(a->x, at.i) = (Real)a->choice;
    return 1;
}
