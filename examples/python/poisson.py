"""−∇²u = f in a square, by CG on a stencil, with no matrix. Usage: poisson.py [ENGINE]"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:])
n = 31
h = 1 / (n + 1)

stencil = e.kernel(
    """
    const int last = u_grid.n[0] - 1;  /* beyond the sides, u is 0 */
    const Real around = (at.i > 0 ? NEAR(u, -1, 0, 0) : 0) + (at.i < last ? NEAR(u, 1, 0, 0) : 0)
                      + (at.j > 0 ? NEAR(u, 0, -1, 0) : 0) + (at.j < last ? NEAR(u, 0, 1, 0) : 0);
    NEAR(result, 0, 0, 0) = (4 * NEAR(u, 0, 0, 0) - around) / (h * h);
    """,
    result=wisp.Array,
    u=wisp.Array,
    h=float,
)


def minus_laplacian(u: wisp.Array) -> wisp.Array:
    result = wisp.empty_like(u)
    stencil(u.shape, result=result, u=u, h=h)
    return result


# The stencil is exact for u = x (1 − x) y (1 − y).
x, y = wisp.meshgrid(e.linspace(h, 1 - h, n), e.linspace(h, 1 - h, n))
solution = wisp.solve(minus_laplacian, 2 * (x * (1 - x) + y * (1 - y)), method="cg")
print("middle", solution.x[n // 2, n // 2], "after", solution.iterations, "iterations")
