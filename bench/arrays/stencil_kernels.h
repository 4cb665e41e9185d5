/* The kernel of stencil.c. */
#include "engine/kernel.h"

typedef struct {
    View y, x;
    int row, plane;
} StencilArgs;

KERNEL(seven_points, StencilArgs) {
    const int c = at.i + at.j * a->row + at.k * a->plane;
    AT(a->y, c) = AT(a->x, c - 1) + AT(a->x, c + 1) + AT(a->x, c - a->row) + AT(a->x, c + a->row) +
                  AT(a->x, c - a->plane) + AT(a->x, c + a->plane) - 6 * AT(a->x, c);
}
