"""A function over columns, as an expression and as a kernel. Usage: columns.py [ENGINE]"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:])
x = e.asarray([[3.0, 0.0, -5.0], [4.0, 2.0, 12.0]])

# The norms have the shape (3,), which broadcasts down the columns.
print("normalised", *(x / wisp.norm(x, axis=0)).numpy().ravel())

# One point for each column, which walks down it.
running_sum = e.kernel(
    """
    for (int row = 1; row < x_grid.n[1]; row++)
        NEAR(x, 0, row, 0) += NEAR(x, 0, row - 1, 0);
    """,
    x=wisp.Array,
)
running_sum(x.shape[1], x=x)
print("summed", *x.numpy().ravel())
