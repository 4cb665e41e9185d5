"""Gray–Scott reaction–diffusion on a periodic square, drawn into gray_scott.png.

Usage: gray_scott.py [ENGINE [CELLS STEPS]]
"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:2])
n, steps = map(int, sys.argv[2:] or (256, 10000))
FEED, KILL = 0.037, 0.06


def laplacian(q: wisp.Array) -> wisp.Array:
    """Of the interior. The outer layer is ghost cells, which it fills first."""
    q[0], q[-1] = q[-2], q[1]
    q[:, 0], q[:, -1] = q[:, -2], q[:, 1]
    return q[:-2, 1:-1] + q[2:, 1:-1] + q[1:-1, :-2] + q[1:-1, 2:] - 4 * q[1:-1, 1:-1]


now, then = e.empty((2, n + 2, n + 2)), e.empty((2, n + 2, n + 2))
x, y = wisp.meshgrid(e.linspace(0, 1, n + 2), e.linspace(0, 1, n + 2))
seeds = wisp.sin(9 * x + 5 * y * y) * wisp.sin(11 * y - 4 * x) + 0.1 * e.random(x.shape) > 0.95
now[0], now[1] = 1 - 0.5 * seeds, 0.25 * seeds

for _ in range(steps):
    u, v = now[0, 1:-1, 1:-1], now[1, 1:-1, 1:-1]
    then[0, 1:-1, 1:-1] = u + 0.2 * laplacian(now[0]) - u * v * v + FEED * (1 - u)
    then[1, 1:-1, 1:-1] = v + 0.1 * laplacian(now[1]) + u * v * v - (FEED + KILL) * v
    now, then = then, now

v = now[1, 1:-1, 1:-1]
wisp.show(v, colors="sea").save("gray_scott.png")
print("mean", v.mean(), "max", v.max())
