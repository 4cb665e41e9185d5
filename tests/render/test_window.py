"""The real window, driven by xdotool. Its title tells its state."""

import json
import re
import time

import h5py
import numpy as np
import pytest
import yaml
from conftest import BUILD, CUDA, SANITIZED
from desk import Desk, eventually
from PIL import Image

PUFF = """
domain: {{resolution: 16}}
time: {{fps: 20}}
initial: {{density: "hypot(x - {x}, hypot(y - {y}, z - 0.5)) < 0.13"}}
view: {{smoke: {{color: [0, 1, 0]}}, camera: {{yaw: {yaw}, pitch: 0}}}}
"""


def puff(wisp, x=0.8, y=0.8, yaw=0):
    return wisp.write("puff.yaml", PUFF.format(x=x, y=y, yaw=yaw))


def top_right(right, up, _):
    return right > 0.6 and up > 0.6


def top_left(right, up, _):
    return right < 0.4 and up > 0.6


def has_trouble(image):
    return ((image[..., 0] > 110) & (image[..., 1] < 40)).sum() > 3000


def text_pixels(image):
    return (image[:400, :450].min(axis=2) > 130).sum()


BUOYANCY = 1  # its slider, from 0


@pytest.fixture
def desk(wisp):
    desk = Desk(wisp)
    yield desk
    desk.close()


def test_orbit_zoom_and_pan_then_print_the_camera(wisp, desk):
    desk.open("demo", puff(wisp), "--precision=f64")
    desk.see_smoke(top_right)
    desk.drag(1, (200, 300), (593, 300))  # half a turn
    desk.see_smoke(top_left)
    desk.drag(2, (300, 200), (400, 500))
    desk.see_smoke(lambda right, up, count: 0.35 < right < 0.5 and up < 0.4 and count > 8000)
    desk.do("click --repeat 8 --delay 10 5")
    desk.see_smoke(lambda _, __, count: count < 5000)
    desk.do("key c key s")
    eventually((wisp.folder / "wisp-0001.png").exists, "a screenshot is saved")
    printed = desk.quit()[0].split("puff.yaml:")[0]
    view = yaml.safe_load(printed)["view"]
    assert abs(view["camera"]["yaw"]) == pytest.approx(180, abs=1)
    assert view["camera"]["zoom"] == pytest.approx(1.1**-8, rel=1e-3)
    camera = f"--set=view.camera={json.dumps(view['camera'])}"
    wisp("render", "puff.yaml", "-o", "again.png", "--size=800x720", "--frame=0", camera)
    shot, again = (
        np.asarray(Image.open(wisp.folder / n), int) for n in ("wisp-0001.png", "again.png")
    )
    assert np.abs(shot - again).mean() < 0.1


def test_pause_step_restart_and_the_clock(wisp, desk):
    started = time.monotonic()
    desk.open("demo", puff(wisp))
    eventually(lambda: desk.frame() > 20, "it runs")
    frame = desk.pause()
    assert frame / 20 < time.monotonic() - started
    desk.do("key Right key Right")
    eventually(lambda: desk.frame() == frame + 2, "it takes two frames")
    desk.do("key r")
    eventually(lambda: desk.frame() == 0, "it restarts")
    desk.do("key space")
    eventually(lambda: desk.frame() > 3, "it goes on")
    desk.quit()


def test_the_mouse_stirs_the_smoke(wisp, desk):
    desk.open("demo", puff(wisp, 0.4, 0.5))
    desk.see_smoke(lambda right, up, _: 0.4 < right < 0.45 and abs(up - 0.5) < 0.01)
    desk.drag(3, *((x, 360) for x in range(300, 540, 24)))
    desk.see_smoke(lambda right, up, _: right > 0.48 and abs(up - 0.5) < 0.05)
    desk.quit()


def test_saving_reloads_and_a_mistake_is_shown(wisp, desk):
    desk.open("demo", puff(wisp))
    desk.see_smoke(top_right)
    wisp.write("puff.yaml", "domain: {resolutoin: 16}")
    desk.see(has_trouble, "the mistake is shown")
    frame = desk.frame()
    eventually(lambda: desk.frame() > frame + 3, "the old scene goes on")
    frame = desk.pause()
    puff(wisp, yaw=180)
    desk.see_smoke(top_left)
    assert desk.frame() == frame
    assert not has_trouble(desk.pixels())
    wisp.write("new.yaml", PUFF.format(x=0.2, y=0.2, yaw=180).replace("16", "20"))
    (wisp.folder / "new.yaml").rename(wisp.folder / "puff.yaml")
    desk.see_smoke(lambda right, up, _: right > 0.6 and up < 0.4)
    assert re.search(r"20.+20.+20 on cpu, frame 0,", desk.title())
    assert "puff.yaml:1:10: unknown key 'resolutoin'" in desk.quit()[1]


def test_a_slider_and_a_saved_file_change_the_running_scene(wisp, desk):
    scene = PUFF.format(x=0.5, y=0.5, yaw=0) + "fluid: {buoyancy: {density: 0}}\n"
    desk.open("demo", wisp.write("puff.yaml", scene))
    eventually(lambda: desk.frame() > 5, "it runs")
    desk.do("key p")
    desk.see(lambda image: image[:, 500:, 2].max() == 255, "the sliders are shown")
    frame = desk.pause()
    knobs = np.nonzero((desk.pixels()[:, 450:] == (115, 173, 255)).all(axis=2).any(axis=1))[0]
    rows = knobs[np.diff(knobs, prepend=-9) > 1] + 8
    desk.drag(1, (640, rows[BUOYANCY]), (660, rows[BUOYANCY]), (680, rows[BUOYANCY]))
    wisp.write("puff.yaml", scene.replace("{buoyancy", "{decay: {density: 0.01}, buoyancy"))
    desk.do("sleep 0.5 key w key p")
    eventually((wisp.folder / "wisp-0001.yaml").exists, "the scene is saved")
    assert desk.frame() == frame
    desk.do("key space")
    desk.see_smoke(lambda right, up, _: abs(right - 0.5) < 0.03 and up > 0.6)
    printed = desk.quit()[0]
    saved = yaml.safe_load((wisp.folder / "wisp-0001.yaml").read_text())["fluid"]
    assert 0.5 < saved["buoyancy"]["density"] < 2
    assert saved["decay"]["density"] == 0.01
    assert f"fluid.buoyancy.density: {saved['buoyancy']['density']:g}" in printed


def test_a_new_view_does_not_restart_a_scene_whose_resolution_was_fitted(wisp, desk):
    fitted = PUFF.replace("resolution: 16", "size: [1, 1, 1]")
    desk.open("demo", wisp.write("puff.yaml", fitted.format(x=0.8, y=0.8, yaw=0)))
    eventually(lambda: desk.frame() > 2, "it runs")
    frame = desk.pause()
    wisp.write("puff.yaml", fitted.format(x=0.8, y=0.8, yaw=180))
    desk.see_smoke(top_left)
    assert desk.frame() == frame
    desk.quit()


def test_a_blow_up_is_shown_until_it_is_mended(wisp, desk):
    wisp.write("puff.yaml", PUFF.format(x=0.8, y=0.8, yaw=0) + "fluid: {buoyancy: {density: 1e30}}")
    desk.open("demo", "puff.yaml")
    desk.see(has_trouble, "the failure is shown")
    puff(wisp, x=0.2)
    desk.see_smoke(top_left)
    desk.quit()


def test_fields_layers_the_slice_and_the_help(wisp, desk):
    def white(image):
        return (image[100:640, 400:].min(axis=2) > 235).sum()

    desk.open("demo", puff(wisp))
    desk.see_smoke(top_right)
    status = text_pixels(desk.pixels())
    assert status > 200
    desk.do("key h")
    desk.see(lambda image: text_pixels(image) > 3 * status, "the keys are listed")
    desk.do("key h key t key 1")
    desk.see(lambda image: image.max() < 130, "the text and the smoke are hidden")
    desk.do("key f")
    desk.see(lambda image: white(image) > 2000, "the slice cuts the puff")
    desk.do("key --repeat 10 Up")
    desk.see(lambda image: white(image) == 0, "the slice has left it")
    desk.do("key f key c sleep 0.5")
    printed = yaml.safe_load(desk.quit()[0].split("puff.yaml:")[0])["view"]
    assert printed["slice"] == {"field": "temperature", "axis": "z", "at": 0.75}


def test_resizing_and_hiding(wisp, desk):
    desk.open("demo", puff(wisp))
    desk.do(f"windowsize {desk.window} 1 1 sleep 0.2 windowunmap {desk.window} sleep 0.2")
    frame = desk.frame()
    desk.do(f"windowmap {desk.window} windowsize {desk.window} 400 780 mousemove 100 100")
    desk.size = (400, 780)
    desk.see_smoke(lambda right, up, _: 0.65 < right < 0.75 and 0.55 < up < 0.65)
    eventually(lambda: desk.frame() > frame, "it goes on")
    desk.quit()


def test_on_a_hidpi_screen_all_is_larger(wisp, desk):
    dpi = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"]
    desk.tool("xprop", "-root", *dpi)
    desk.open("demo", puff(wisp))
    assert "1600x1440" in desk.do(f"getwindowgeometry {desk.window}")
    desk.see(lambda image: text_pixels(image[70:]) > 200, "the status is twice as high")
    desk.quit()


def test_the_demo_picks_a_resolution_unless_one_is_given(wisp, desk):
    slow = wisp.json("demo", "plume2d", "--frames=1", "--set=time.fps=2000")["grid"]
    quick = wisp.json(
        "demo", "plume2d", "--frames=1", "--set=time={fps: 4, steps_per_frame: 1}", "--frames=1"
    )
    assert quick["grid"][0] > 2 * slow[0]
    assert wisp.json("demo", "plume2d", "--frames=1", "--resolution=34")["grid"] == [34, 34, 1]


def test_an_exported_run_is_not_disturbed_by_its_window(wisp, desk):
    flags = ["plume2d", "--resolution=32", "--frames=60"]
    wisp("run", *flags, "-o", "plain.h5")
    desk.open(
        "run", *flags[:2], "--frames=1000000", "--view", "-o", "watched.h5", "--set=output.every=60"
    )
    desk.pause()
    desk.drag(1, (300, 500), (500, 500))
    desk.do("key r key space")
    desk.process.terminate()
    desk.process.communicate(timeout=60)
    with (
        h5py.File(wisp.folder / "plain.h5") as plain,
        h5py.File(wisp.folder / "watched.h5") as file,
    ):
        times = file["diagnostics/time"][:]
        assert np.array_equal(times, np.arange(len(times)) / 60)
        count = min(len(times), 61)
        energy = "diagnostics/kinetic_energy"
        assert np.array_equal(file[energy][:count], plain[energy][:count])


def test_a_watched_run_exports_every_frame(wisp, desk):
    wisp("run", "plume2d", "--resolution=32", "--frames=20", "--view", "-o", "out.h5")
    with h5py.File(wisp.folder / "out.h5") as file:
        assert file["VTKHDF/Steps"].attrs["NSteps"] == 21


def test_frames_are_played_paused_and_scrubbed(wisp, desk):
    drift = [
        "--set=domain.boundary=periodic",
        "--set=initial.velocity=[0.3, 0, 0]",
        "--resolution=32",
    ]
    wisp("run", puff(wisp, x=0.2), *drift, "--frames=40", "--set=output.every=2", "-o", "run.h5")
    desk.open("view", "run.h5", "--frame=0", "--set=view.exposure=1.5")
    desk.see_smoke(top_left)
    desk.do("key End key Left")
    eventually(lambda: desk.frame() == 38, "it steps back from the end")
    desk.see_smoke(top_right)
    desk.drag(1, (600, 716), (200, 716))
    eventually(lambda: desk.frame() == 10, "it is scrubbed to a quarter")
    desk.do("key space")
    eventually(lambda: desk.frame() > 14, "it plays")
    desk.do("key w")
    eventually((wisp.folder / "wisp-0001.yaml").exists, "the scene is saved")
    saved = yaml.safe_load((wisp.folder / "wisp-0001.yaml").read_text())
    assert (saved["view"]["exposure"], saved["initial"]["velocity"]) == (1.5, [0.3, 0, 0])
    desk.quit()


@pytest.mark.skipif(not CUDA, reason="needs the CUDA simulator")
@pytest.mark.parametrize(
    ("failure", "handover"), [("none", "interop"), ("cudaGraphicsGLRegisterBuffer", "copy")]
)
def test_frames_come_by_interop_or_else_by_a_copy(wisp, desk, simulator, failure, handover):
    wisp.env["CUDASIM_FAIL"] = f"{failure}:999"
    ball = "{sphere: {center: [0.2, 0.2, 0.5], radius: 0.1}}"
    more = [f"--set=obstacles=[{ball}]", f"--set=particles={{count: 999, region: {ball}}}"]
    desk.open(
        "demo",
        puff(wisp),
        "--engine=cudasim",
        "--json",
        *more,
        "--set=particles.region.offset=[0.6, 0, 0]",
    )
    desk.see_smoke(top_right)
    image = desk.pixels()[430:600]
    assert (image[:, :400, 0] - image[:, :400, 2] > 60).sum() > 1000  # the obstacle
    assert (image[:, 400:].min(axis=2) > 110).sum() > 100  # the particles
    out, said = desk.quit()
    assert json.loads(out)["handover"] == handover
    assert ("by a copy" in said) == (handover == "copy")


@pytest.mark.skipif(SANITIZED, reason="ThreadSanitizer has a build of its own")
def test_the_hand_over_has_no_race(wisp, desk):
    name = puff(wisp)
    wisp.flags = ["-R", BUILD / "tests/render/wisp_tsan"]
    wisp.program = "setarch"  # ThreadSanitizer needs its addresses free
    wisp.env["TSAN_OPTIONS"] = "halt_on_error=1"
    desk.open("demo", name, "--threads=1")
    desk.see_smoke(top_right)
    desk.drag(3, (300, 500), (400, 500), (500, 500))
    desk.do("key f sleep 0.3 key 0 key r")
    wisp.write(name, "domain: oops")
    desk.see(has_trouble, "the mistake is shown")
    puff(wisp, x=0.2)
    desk.see_smoke(top_left)
    desk.pause()
    assert "ThreadSanitizer" not in desk.quit()[1]
