"""A run that is known in closed form: two ramps drift through a periodic box by whole cells.

No two cells of the density hold the same value, and no two axes have the same length, origin or
speed. The numbers are exact in binary, so the run is too."""

import numpy as np

H, FPS = 0.125, 16
CELLS, ORIGIN, SHIFT = (11, 17, 5), (-1, 2, 0.5), (1, -1, 0)  # SHIFT in cells a frame
RAMPS = {"density": "1 + x + 16*y + 512*z", "temperature": "y - 3*x + 5*z"}


def scene(dimensions=3):
    ramps = {name: r if dimensions == 3 else r.replace("z", "0") for name, r in RAMPS.items()}
    return f"""
domain:
  size: {[n * H for n in CELLS[:dimensions]]}
  origin: {list(ORIGIN[:dimensions])}
  resolution: {max(CELLS)}
  boundary: periodic
time: {{fps: {FPS}, frames: 7, steps_per_frame: 1}}
initial:
  velocity: {[n * H * FPS for n in SHIFT[:dimensions]]}
  density: {ramps["density"]}
  temperature: {ramps["temperature"]}
output: {{fields: [density, temperature, velocity], every: 3}}
"""


def cells(dimensions=3):
    return CELLS if dimensions == 3 else (*CELLS[:2], 1)


def fields_at(frame, dimensions):
    k, j, i = np.indices(cells(dimensions)[::-1])
    x, y, z = (
        ORIGIN[axis] + H * ((index - frame * SHIFT[axis]) % CELLS[axis] + 0.5)
        for axis, index in enumerate((i, j, k))
    )
    deep = dimensions == 3
    fields = {name: eval(ramp, {"x": x, "y": y, "z": z * deep}) for name, ramp in RAMPS.items()}
    velocity = np.multiply(SHIFT, [1, 1, deep]) * H * FPS
    return fields | {"velocity": np.broadcast_to(velocity, (*x.shape, 3))}


def assert_frames(records, frames, dimensions=3, dtype=np.float32):
    assert [record.time for record in records] == [frame / FPS for frame in frames]
    for record, frame in zip(records, frames, strict=True):
        assert record.origin == (ORIGIN if dimensions == 3 else (*ORIGIN[:2], 0))
        assert record.spacing == (H, H, H)
        wanted = fields_at(frame, dimensions)
        assert set(record.fields) == set(wanted)
        for name, values in record.fields.items():
            np.testing.assert_array_equal(values, wanted[name].astype(dtype), name, strict=True)
