/* The triangular solves of ILU. Each point takes one block, row after row. */
#include "engine/complex.h"
#include "engine/kernel.h"

/* A strict triangle in CSR. Its rows are in the order of elimination, and its columns index y. */
typedef struct {
    View starts, columns, values;
} IluTriangle;

/* A block's first row in the order of elimination, its first element of y, and its length. */
typedef struct {
    int row, element, length;
} IluBlock;

typedef struct {
    IluTriangle triangle;
    View blocks, inverse_pivots, x, y;
    int first_block;
    int is_complex, is_backward;
} IluArgs;

/* Forward, y = L⁻¹x. Backward, y = U⁻¹D⁻¹y. Both triangles have a unit diagonal. */
KERNEL_BRANCHING(ilu_substitute, IluArgs, TAGS(is_complex, 2, is_backward, 2)) {
    const IluBlock block = AT_AS(IluBlock, a->blocks, a->first_block + at.i + at.j);
    for (int step = 0; step < block.length; step++) {
        const int offset = a->is_backward ? block.length - 1 - step : step;
        const int row = block.row + offset, i = block.element + offset;
        Complex sum = element_at(a->is_backward ? a->y : a->x, i, a->is_complex);
        if (a->is_backward)
            sum = element_times(element_at(a->inverse_pivots, row, a->is_complex), sum,
                                a->is_complex);
        const int end = AT_AS(int32_t, a->triangle.starts, row + 1);
        for (int n = AT_AS(int32_t, a->triangle.starts, row); n < end; n++) {
            const Complex y =
                element_at(a->y, AT_AS(int32_t, a->triangle.columns, n), a->is_complex);
            const Complex entry = element_at(a->triangle.values, n, a->is_complex);
            sum = complex_minus(sum, element_times(entry, y, a->is_complex));
        }
        element_set(a->y, i, a->is_complex, sum);
    }
}
