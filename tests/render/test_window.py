"""The real window, on a display of the test's own."""

import os
import subprocess
import time

import h5py
import numpy as np
import pytest
from PIL import ImageGrab

PUFF = """
domain: {resolution: 24}
emitters: [{sphere: {center: [0.8, 0.8, 0.5], radius: 0.12}, density: 1}]
"""


@pytest.fixture
def screen(wisp):
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "800x720x24", "-nolisten", "tcp"]
    server = subprocess.Popen([*command, "-noreset"], pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    with os.fdopen(read) as number:
        wisp.env["DISPLAY"] = f":{number.readline().strip()}"
    wisp.env["ASAN_OPTIONS"] = "detect_leaks=0"  # Mesa keeps memory to the end
    yield wisp.env["DISPLAY"]
    server.terminate()
    server.wait()


def wait_for_puff(screen, condition):
    """Until the middle of the bright pixels, as fractions right and up, meets the condition."""
    for _ in range(600):
        rows, columns = np.nonzero(np.asarray(ImageGrab.grab(xdisplay=screen).convert("L")) > 150)
        if len(rows) > 500 and condition(columns.mean() / 800, 1 - rows.mean() / 720):
            return
        time.sleep(0.1)
    pytest.fail("the puff is not where it should be")


def test_the_demo_draws_orbits_and_quits(wisp, screen):
    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], env=wisp.env, check=True)

    process = wisp.start("demo", wisp.write("puff.yaml", PUFF), "--precision=f64")
    try:
        wait_for_puff(screen, lambda right, up: right > 0.6 and up > 0.6)
        xdotool(
            "mousemove 200 300 sleep 0.3 mousedown 1 sleep 0.3 mousemove 593 300"
        )  # half a turn
        wait_for_puff(screen, lambda right, up: right < 0.4 and up > 0.6)
        xdotool("mouseup 1 key Escape")
        assert process.wait(60) == 0
    finally:
        process.kill()


def test_a_watched_run_exports_every_frame(wisp, screen):
    wisp("run", "plume2d", "--resolution=32", "--frames=20", "--view", "-o", "out.h5")
    with h5py.File(wisp.folder / "out.h5") as file:
        assert file["VTKHDF/Steps"].attrs["NSteps"] == 21


CLOUD = """
domain: {size: [2, 2, 2], origin: [-1, 3, 5], resolution: 16}
particles: {count: 1e6, region: {box: {min: [-0.8, 3.3, 5.8], max: [-0.4, 3.7, 6.2]}}}
"""


@pytest.mark.parametrize(("model", "precision"), [("smoke", "f64"), ("schroedinger", "f32")])
def test_a_million_particles_are_drawn_where_they_are(wisp, screen, model, precision):
    name = wisp.write("cloud.yaml", CLOUD)
    process = wisp.start("demo", name, f"--set=model={model}", f"--precision={precision}")
    try:
        wait_for_puff(screen, lambda right, up: 0.3 < right < 0.4 and 0.3 < up < 0.42)
    finally:
        process.kill()
