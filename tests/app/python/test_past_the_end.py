"""A program may step past time.frames, which changes nothing in the run."""

import numpy as np
import pytest
from package import wisp

FLOOR = {"sdf": "y - 0.25 - 0.05*sin(4*pi*x)", "offset": ["0.5*t", 0]}
BAR = {"sdf": "abs(y - 0.5) - 0.1", "rotate": {"degrees": "18*t"}}


def after_50_frames(frames, model, **parts):
    boundary = "open" if model == "smoke" else "periodic"
    scene = {
        "model": model,
        "domain": {"size": [1, 1], "resolution": 32, "boundary": boundary},
        "time": {"fps": 20, "frames": frames},
    }
    with wisp.Simulation(scene | parts) as sim:
        sim.run(50)
        return {name: sim[name] for name in ("solid", "velocity", "density")}


@pytest.mark.parametrize(
    ("model", "shape", "area"),
    [
        ("smoke", FLOOR, 0.25),
        ("schroedinger", FLOOR, 0.25),
        ("smoke", BAR, 1 - (1 - 0.1 * np.sqrt(2)) ** 2),  # along the diagonal
    ],
)
def test_a_moving_obstacle_stays(model, shape, area):
    parts = {"obstacles": [shape], "particles": {"count": 50}}
    short, long = (after_50_frames(frames, model, **parts) for frames in (1, 500))
    assert short["solid"].mean() == pytest.approx(area, abs=0.005)
    for name, values in short.items():
        np.testing.assert_array_equal(values, long[name], name)


def test_a_moving_emitter_stays():
    """It adds 1 a second over a quarter of the box, for 2.5 s."""
    density = after_50_frames(1, "smoke", emitters=[FLOOR | {"rate": 1}])["density"]
    assert density.mean() == pytest.approx(0.25 * 2.5, rel=0.02)
