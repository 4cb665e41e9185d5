"""A force and a source of one's own on a running plume, drawn into swirl.png. No field leaves the
engine.

Usage: swirl.py [ENGINE [CELLS FRAMES]]
"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:2])
cells, frames = map(int, sys.argv[2:] or (96, 90))
sim = wisp.Simulation("plume", engine=e, set={"domain.resolution": cells})
density, velocity = sim.array("density"), sim.array("velocity")

# The cells' centres, from the vertical axis. Fields are indexed [z, y, x].
nz, _, nx = density.shape
x = (e.arange(nx) + (1 - nx) / 2) * sim.grid.spacing
z = (e.arange(nz)[:, None, None] + (1 - nz) / 2) * sim.grid.spacing

for _ in range(frames):
    sim.add_force((-3 * density * z, 0, 3 * density * x))  # stirs the smoke about that axis
    density *= 0.995  # and thins it
    sim.advance()

sim.show().save("swirl.png")
print("spin", (x * velocity[..., 2] - z * velocity[..., 0]).mean())
