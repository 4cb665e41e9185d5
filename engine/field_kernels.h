/* The kernels that fill periodic ghost cells. */
#include "engine/kernel.h"
#include "engine/wrap.h"

/* Whether a row or a plane is among the two at either end of a periodic axis. */
INLINE int wrap_has_image(const Wrap *w, int axis, int index) {
    return (w->periodic >> axis & 1) & ((index < 2) | (index >= w->grid.n[axis] - 2));
}

/* Number 0 is the index itself, and 1 to 4 are the ghosts. Returns whether that is its image. */
INLINE int wrap_image(const Wrap *w, int axis, int index, int number, int *image) {
    const int n = w->grid.n[axis];
    *image = number == 0 ? index : wrap_ghost(number - 1, n);
    return number == 0 || ((w->periodic >> axis & 1) && wrap_index(*image, n) == index);
}

/* Copies a row, with its ghost cells, to each of its images. */
INLINE void wrap_copy_row(const Wrap *w, Point row) {
    const Grid *g = &w->grid;
    const Box own = wrap_rows(w);
    const int margin = 2 * (w->periodic & 1), from = grid_index(g, row);
    for (int along_k = 0, k; along_k < 5; along_k++) {
        if (!wrap_image(w, 2, row.k, along_k, &k))
            continue;
        for (int along_j = along_k == 0, j; along_j < 5; along_j++) {
            if (!wrap_image(w, 1, row.j, along_j, &j))
                continue;
            const int to = grid_index(g, point_of(0, j, k));
            for (int i = own.low[0] - margin; i < own.high[0] + margin; i++)
                AT(w->field, to + i) = AT(w->field, from + i);
        }
    }
}

/* A point is a row, which writes all of its own images. So it can follow the kernel that has
 * written the row, while that is in the cache. In 3D the rows of a plane lie along i, which makes
 * one short loop of them. The order also suits a row of one cell. */
KERNEL_BRANCHING(field_wrap_rows, Wrap, NO_TAG) {
    const Point row = point_of(0, at.i + at.j, at.k);
    const int first = grid_index(&a->grid, row), end = first + a->grid.n[0];
    if (a->periodic & 1) {
        AT(a->field, first - 1) = AT(a->field, end - 1);
        AT(a->field, first - 2) = AT(a->field, end - 2);
        AT(a->field, end) = AT(a->field, first);
        AT(a->field, end + 1) = AT(a->field, first + 1);
    }
    if (wrap_has_image(a, 1, row.j) | wrap_has_image(a, 2, row.k))
        wrap_copy_row(a, row);
}

KERNEL_BRANCHING(field_wrap_at_once, Wrap, NO_TAG) {
    wrap_line(a, at.j, at.i);
}
