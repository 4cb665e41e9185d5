"""The renderer against known answers, through `wisp render`."""

import json
import math
import subprocess

import numpy as np
import pytest
from conftest import BUILD, ROOT
from pictures import (
    ON_BLACK,
    ON_WHITE,
    ball,
    centroid,
    light_of,
    lightness,
    middle,
    picture,
    pixels,
    puff,
    scene_file,
)
from PIL import Image


@pytest.mark.parametrize(
    ("size", "density", "sigma", "depth"),
    [
        ([1, 1, 1], "1", 0.5, 1),
        ([8, 8, 2], "0.5", 2, 2),
        ([1, 1, 1], "3*(abs(z-0.5)<0.25)", 1, 0.5),
    ],
)
def test_a_slab_transmits_by_beers_law(wisp, size, density, sigma, depth):
    view = {**ON_WHITE, "layers": ["smoke"], "smoke": {"color": [0, 0, 0], "extinction": sigma}}
    image = picture(wisp, domain={"size": size}, initial={"density": density}, view=view)
    expected = math.exp(-sigma * float(density.split("*")[0]) * depth)
    assert middle(image) == pytest.approx([expected] * 3, rel=0.015)


def test_a_slab_shades_itself_by_beers_law(wisp):
    """Lit from the left and seen from the front, it darkens as exp(−σx), plus a small fill."""
    light = {"direction": [-1, 0, 0], "ambient": 0, "strength": 0.3}
    view = {**ON_BLACK, "layers": ["smoke"], "light": light, "smoke": {"extinction": 1.5}}
    image = picture(wisp, initial={"density": 1}, view=view)
    row = light_of(image[40:60, :, 0]).mean(axis=0)
    (lit,) = np.nonzero(row > 0.01)
    near, far = row[lit[len(lit) // 4]], row[lit[3 * len(lit) // 4]]
    assert far / near == pytest.approx(math.exp(-1.5 * 0.5), abs=0.06)


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_puff_at_plus_x_plus_y_is_right_and_up(on_each_engine, precision):
    name = scene_file(on_each_engine, initial={"density": puff(0.8, 0.8, 0.5)})
    right, up = centroid(pixels(on_each_engine, name, f"--precision={precision}").min(axis=2) > 130)
    assert right > 0.62
    assert up > 0.62


def test_the_camera_goes_round_by_the_right_hand_rule(wisp):
    view = {"camera": {"yaw": 90, "pitch": 0}, "layers": ["smoke"]}  # from +x, +z is to the left
    image = picture(wisp, initial={"density": puff(0.5, 0.5, 0.8)}, view=view)
    assert centroid(image.min(axis=2) > 100)[0] < 0.38


def test_smoke_has_no_bands(wisp):
    """A wedge's depth grows evenly with x, so the steps along a ray must not show as stairs."""
    view = {**ON_WHITE, "layers": ["smoke"], "smoke": {"color": [0, 0, 0], "extinction": 4}}
    density = "clamp(16*(0.4 + 0.25*x - z) + 0.5, 0, 1)"
    image = picture(wisp, size=(300, 300), initial={"density": density}, view=view)
    depth = -np.log(light_of(image[70:230, 70:230, 0]).mean(axis=0))
    x = np.arange(len(depth))
    assert np.abs(depth - np.polyval(np.polyfit(x, depth, 1), x)).max() < 0.02


RED = {**ON_BLACK, "obstacles": {"color": [1, 0, 0]}, "smoke": {"color": [0, 0, 1]}}
RED["light"] = {"direction": [0, 1, 1], "color": [1, 1, 1]}
RED["particles"] = {"near": [0, 1, 0], "far": [0, 1, 0]}


def test_an_obstacle_hides_smoke_and_is_hidden_by_it(wisp):
    def seen(density):
        obstacles = [ball([0.5, 0.5, 0.5], 0.2)]
        return middle(picture(wisp, initial={"density": density}, obstacles=obstacles, view=RED))

    bare = seen(0)
    assert bare[0] > 0.3
    assert seen(puff(0.5, 0.5, 0.13)) == pytest.approx(bare, abs=0.01)
    red, _, blue = seen(puff(0.5, 0.5, 0.87))
    assert red < 0.02
    assert blue > 0.2


def test_particles_are_hidden_by_obstacles_and_by_smoke(wisp):
    def green(z, **keys):
        particles = {"count": 5000, "region": ball([0.5, 0.5, z], 0.07)}
        return middle(picture(wisp, particles=particles, view=RED, **keys))[1]

    for screen in {"obstacles": [ball([0.5] * 3, 0.2)]}, {"initial": {"density": puff(*[0.5] * 3)}}:
        assert green(0.9, **screen) > 0.4
        assert green(0.1, **screen) < 0.1


def test_a_million_particles_are_drawn_where_they_are(wisp):
    domain = {"size": [2, 2, 2], "origin": [-1, 3, 5]}
    particles = {"count": 1e6, "region": ball([-0.6, 3.5, 6], 0.2)}
    image = picture(wisp, domain=domain, particles=particles, view={"layers": ["particles"]})
    right, up = centroid(image.max(axis=2) > 150)
    assert 0.28 < right < 0.4
    assert 0.28 < up < 0.42


def test_a_shadow_falls_away_from_the_light_and_is_soft(wisp):
    view = {"camera": {"yaw": 0, "pitch": 89, "fov": 1}, "light": {"direction": [-1, 2, 0]}}
    view["light"]["strength"] = 4
    lit = picture(wisp, view=view)
    shaded = picture(wisp, view=view, obstacles=[ball([0.3, 0.8, 0.5], 0.12)])
    share = (light_of(shaded) / light_of(lit))[..., 1]
    assert centroid(share[:, 50:] < 0.5) == pytest.approx((2 * 0.2 * 0.72, 0.5), abs=0.05)
    assert ((share[50, 50:] > 0.4) & (share[50, 50:] < 0.9)).sum() >= 4


def test_heat_tints_and_glows(wisp):
    def seen(temperature, **keys):
        initial = {"density": 1, "temperature": temperature}
        return middle(picture(wisp, initial=initial, view={**RED, "layers": ["smoke"], **keys}))

    tinted = {"color": [0, 0, 1], "tint": [0, 1, 0], "hot": 300}
    assert seen(0, smoke=tinted).argmax() == 2
    assert seen(300, smoke=tinted).argmax() == 1
    dark = {"light": {"strength": 0, "ambient": 0}, "smoke": {"glow": 0.2}}
    red, green, blue = seen(0.8, **dark)
    assert red > 2 * green > 2 * blue
    assert seen(0, **dark).max() < 0.002


@pytest.mark.parametrize("colors", ["ember", "sea", "ice", "signed"])
def test_a_colour_map_is_even_in_lightness_and_matches_its_bar(wisp, colors):
    view = {"slice": {"field": "temperature", "low": 2, "high": 4, "colors": colors}}
    domain = {"size": [1, 0.25], "resolution": 128}
    image = picture(wisp, (400, 200), domain=domain, initial={"temperature": "2 + 2*x"}, view=view)
    ramp = lightness(image[100, 10:390])
    for side in [ramp[189::-1], ramp[190:]] if colors == "signed" else [ramp]:
        assert np.corrcoef(side, np.arange(len(side)))[0, 1] > 0.995
        assert side[-1] - side[0] > 75
    bar = max(image[170:], key=lambda row: len(np.unique(row, axis=0)))
    assert all(np.abs(bar - colour).max(axis=1).min() <= 4 for colour in image[100, 20:380:20])
    assert (image[160:, :225].min(axis=2) > 150).sum() > 30  # the field's name


@pytest.mark.parametrize(("field", "value"), [("speed", 0.6), ("vorticity", -0.8)])
def test_a_slice_shows_the_value_of_a_shear_flow(wisp, field, value):
    """Through a slice of density, which tells what colour that value has."""
    domain = {"size": [1, 1], "boundary": {"all": "periodic", "top": "slip", "bottom": "slip"}}
    initial = {"velocity": ["0.2 + 0.8*y", 0], "density": value}
    shown, expected = (
        picture(wisp, domain=domain, initial=initial, view={"slice": bar})[50, 50]
        for bar in ({"field": name, "low": -1, "high": 1} for name in (field, "density"))
    )
    assert shown == pytest.approx(expected, abs=3)


def test_a_slice_lies_where_it_is_put(wisp):
    def shade(at):
        plane = {"axis": "x", "at": at, "low": 0, "high": 1}
        view = {"camera": {"yaw": 90, "pitch": 0}, "layers": ["slice"], "slice": plane}
        return lightness(picture(wisp, initial={"density": "x > 0.7"}, view=view)[50, 50])

    assert shade(0.8) > 95
    assert shade(0.6) < 8


@pytest.mark.parametrize("size", [[1, 1, 1], [8, 1, 1], [1, 6, 1], [1, 1, 5], [9, 1], [1, 3]])
def test_the_default_camera_frames_any_box(wisp, size):
    domain = {"size": [1e3 * side for side in size], "origin": [7e4] * len(size), "resolution": 36}
    view = {"layers": ["smoke"], "background": [0, 0, 0]}
    image = picture(wisp, (640, 400), domain=domain, initial={"density": 5}, view=view)
    rows, columns = np.nonzero(image.max(axis=2) > 8)
    assert rows.min() > 0
    assert columns.min() > 0
    assert rows.max() < 399
    assert columns.max() < 639
    assert max(np.ptp(rows) / 400, np.ptp(columns) / 640) > 0.72


def test_a_frame_file_looks_as_its_scene_does(wisp):
    small = ["--resolution=16", "--frames=6"]
    wisp("run", "paddle", *small, "-o", "run.h5", "--set=output.every=3")
    live = pixels(wisp, "paddle", *small, "--frame=3")
    assert np.abs(pixels(wisp, "run.h5", "--frame=3") - live).max() <= 1
    assert np.abs(pixels(wisp, "run.h5") - live).max() > 30
    assert "not kept" in wisp.refusal("render", "run.h5", "-o", "x.png", "--frame=2")
    wisp("render", "run.h5", "-o", "f_%02d.png", "--size=8x8")
    assert [path.name for path in sorted(wisp.folder.glob("f_*"))] == [
        f"f_0{n}.png" for n in (0, 3, 6)
    ]


def test_a_field_that_the_frames_lack_is_named(wisp):
    wisp("run", "plume", "--resolution=12", "--frames=1", "--fields=velocity", "-o", "run.h5")
    said = wisp("render", "run.h5", "-o", "x.png", "--size=8x8", "--set=view.layers=[smoke]").stderr
    assert "hold no density" in said


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "scenes").glob("*.yaml")))
def test_a_shipped_scene_shows_its_smoke_from_its_usual_export(wisp, name):
    few = ["--set=particles.count=5000"] * ("particles:" in wisp("scenes", name).stdout)
    stream = ["--set=fluid.hbar=0.4"] * bool(few)
    wisp("run", name, "--resolution=32", "--frames=6", *few, *stream, "-o", "run.h5")
    bare = pixels(wisp, "run.h5", "--set=view.layers=[]", size=(48, 48))
    assert np.abs(pixels(wisp, "run.h5", size=(48, 48)) - bare).max() > 10


@pytest.mark.parametrize("layer", ["smoke", "slice"])
def test_a_2d_obstacle_is_drawn_with_either_layer(wisp, layer):
    view = {"layers": [layer, "obstacles"], "obstacles": {"color": [0, 1, 0]}}
    image = picture(wisp, domain={"size": [1, 1]}, obstacles=[ball([0.5, 0.5], 0.3)], view=view)
    assert (image[..., 1] - image[..., 0] > 60).sum() > 1000


@pytest.mark.parametrize("name", ["old.mp4", "old.gif", "old.png"])
def test_a_run_that_fails_leaves_the_older_file(wisp, name):
    wisp.write(name, "precious")
    late = "--set=fluid.force=[0, 't > 0.1 ? 1e300 : 0']"
    flags = "--resolution=12", "--frames=20", "--size=16x16", "--overwrite", late
    assert "blew up" in wisp("render", "plume2d", "-o", name, *flags, status=1).stderr
    assert {path.name: path.read_text() for path in wisp.folder.iterdir()} == {name: "precious"}


def test_a_film_has_the_frames_asked_for(wisp):
    flags = ["--resolution=16", "--from=8", "--to=20", "--every=4", "--size=64x48"]
    assert wisp.json("render", "plume2d", "-o", "100%s.gif", *flags)["pictures"] == 4
    with Image.open(wisp.folder / "100%s.gif") as film:
        assert (film.size, film.n_frames) == ((64, 48), 4)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "needs -o"),
        (["-o", "x.jpg"], ".png"),
        (["-o", "x.png", "--size=12"], "WxH"),
        (["-o", "x.png", "--size=0x5"], "WxH"),
        (["-o", "x.png", "--frame=999"], "the last is"),
        (["-o", "x.png", "--every=2"], "not one picture"),
        (["-o", "x.mp4", "--from=3", "--to=2"], "not be after"),
        (["-o", "x.mp4", "--frame=1"], "one picture"),
        (["-o", "kept.png"], "--overwrite"),
        (["-o", "x.png", "--set=view.slice.at=7"], "outside the box"),
        (["-o", "x.png", "--set=view.slice={low: 1, high: 1}"], "above 'low'"),
        (["-o", "x.png", "--set=view.light.direction=[0,0,0]"], "zero"),
        (["-o", "x.png", "--set=view.background=[255,0,0]"], "from 0 to 1"),
    ],
)
def test_bad_usage_is_refused(wisp, flags, words):
    wisp.write("kept.png", "mine")
    assert words in wisp.refusal("render", "plume", "--resolution=12", *flags)


def test_with_no_display_a_window_names_the_way_out(wisp):
    wisp("run", "plume2d", "--resolution=8", "--frames=1", "-o", "run.h5")
    assert "wisp render" in wisp.refusal("view", "run.h5", status=3)
    assert "wisp render" in wisp.refusal("run", "plume2d", "--view", status=3)


DEMO = ("demo", "--resolution=12", "--frames=4")


def test_the_demo_with_no_display_films_its_run(wisp):
    assert "the picture is in wisp-demo.gif" in wisp("demo", "--resolution=18").stdout
    with Image.open(wisp.folder / "wisp-demo.gif") as film:
        assert (film.size, film.n_frames, film.info["duration"]) == ((400, 360), 31, 100)
        first = np.asarray(film.convert("RGB"), float)
        film.seek(30)
        assert (np.asarray(film.convert("RGB")) - first > 40).any(axis=2).sum() > 1000  # smoke


@pytest.mark.parametrize("kind", ["gif", "png"])
def test_the_demos_picture_replaces_a_file_only_with_overwrite(wisp, kind):
    if kind == "png":
        wisp.env["PATH"] = str(wisp.folder)  # no ffmpeg
    mine = wisp.folder / wisp.write(f"wisp-demo.{kind}", "mine")
    result = wisp.json(*DEMO)
    assert (result["output"], result["picture"]) == ("wisp-demo.h5", f"wisp-demo-2.{kind}")
    assert mine.read_text() == "mine"
    assert wisp.json(*DEMO, "--overwrite")["picture"] == mine.name
    with Image.open(mine) as picture:
        assert picture.format == kind.upper()


def test_the_demo_draws_its_last_frame_if_ffmpeg_fails(wisp):
    (wisp.folder / wisp.write("ffmpeg", "#!/bin/sh\nexit 1\n")).chmod(0o755)
    wisp.env["PATH"] = str(wisp.folder)
    result = wisp.json(*DEMO)
    assert (result["frames"], result["picture"]) == (4, "wisp-demo.png")
    assert not list(wisp.folder.glob("*.gif"))
    wisp("render", "plume", *DEMO[1:], "--size=400x360", "-o", "last.png")
    assert (wisp.folder / "wisp-demo.png").read_bytes() == (wisp.folder / "last.png").read_bytes()


def why_the_demo_has_no_picture(wisp):
    result = wisp(*DEMO, "--json")
    summary = json.loads(result.stdout)
    assert (summary["output"], summary["frames"]) == ("wisp-demo.h5", 4)
    assert "picture" not in summary
    (line,) = (line for line in result.stderr.splitlines() if "no picture" in line)
    return line


def test_the_demo_does_not_need_egl(wisp):
    wisp.env["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(wisp.folder / "none.json")
    assert "EGL" in why_the_demo_has_no_picture(wisp)


def test_a_build_with_no_view_needs_no_graphics(wisp):
    wisp.program = BUILD / "tests/render/wisp_no_view"
    assert "WISP_VIEW=OFF" in wisp.refusal("render", "plume", "-o", "x.png", status=3)
    assert "WISP_VIEW=OFF" in why_the_demo_has_no_picture(wisp)
    folder = wisp.folder / "build"
    options = ["-DWISP_VIEW=OFF", "-DWISP_CUDA=OFF", "-G", "Unix Makefiles"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, *options], check=True, capture_output=True)
    links = " ".join(path.read_text() for path in folder.rglob("link.txt"))
    assert "no_view" in links
    assert not any(name in links for name in ("glfw", "epoxy", "png", "freetype", "cairo"))


def test_a_flame_gives_light_in_proportion_to_its_depth_and_only_where_it_burns(wisp):
    def light(fuel, temperature=1):
        view = {**ON_BLACK, "layers": ["smoke"], "flame": {"brightness": 0.005}, "bloom": 0}
        initial = {"fuel": fuel, "temperature": temperature}
        return middle(picture(wisp, combustion={"heat": 1}, initial=initial, view=view))

    whole = light(0.5)
    assert whole[0] > whole[1] > whole[2] > 0
    assert light("0.5*(z < 0.5)")[0] == pytest.approx(whole[0] / 2, rel=0.05)
    assert not light(0.5, "x < 0.25").any()


def test_dyes_filter_the_light_that_smoke_scatters(wisp):
    view = {**ON_BLACK, "layers": ["smoke"], "smoke": {"extinction": 1}}  # it scatters once
    emitters = [{**ball([0.5, 0.5, 0.5], 0.3), "density": 1, "color": [1, 0.5, 0]}]
    white, orange = (
        middle(picture(wisp, time={"frames": 1}, emitters=[{**emitters[0], **keys}], view=view))
        for keys in ({"color": [1, 1, 1]}, {})
    )
    np.testing.assert_allclose(orange / white, light_of([255, 127.5, 0]), atol=0.02)
    view["smoke"]["extinction"] = 1e4
    assert middle(picture(wisp, time={"frames": 1}, emitters=emitters, view=view))[2] < 0.003
