"""Fire's light, the film, and the files for other programs, against known answers."""

import colorsys
import math

import numpy as np
import pytest
from pictures import FRONT, ball, light_of, pixels, puff, scene_file
from PIL import Image
from readers import exr_channels

SMOKE = {"camera": FRONT, "layers": ["smoke"]}
DARK = {"light": {"strength": 0, "ambient": 0}, "background": [0, 0, 0]}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def exr(wisp, name, *flags, size=40):
    wisp("render", name, "-o", "out.exr", "--overwrite", f"--size={size}x{size}", *flags)
    channels = exr_channels(wisp.folder / "out.exr")
    for layer in ("", "emission."):
        channels[f"{layer}RGB"] = np.stack([channels[layer + c] for c in "RGB"], axis=2)
    return channels


def rgba(wisp, name, *flags):
    wisp("render", name, "-o", "out.png", "--overwrite", *flags)
    return np.asarray(Image.open(wisp.folder / "out.png")).astype(int)


def fire(wisp, kelvin, view, fuel=1, **keys):
    return scene_file(
        wisp,
        fluid={"ambient": {"temperature": 300}},
        combustion={},
        initial={"fuel": fuel, "temperature": kelvin, "density": keys.pop("density", 0)},
        view=view,
        **keys,
    )


# The Planckian locus, in CIE 1931 x and y.
@pytest.mark.parametrize(("kelvin", "x", "y"), [(1500, 0.5857, 0.3931), (6500, 0.3135, 0.3237)])
def test_a_flame_has_plancks_colour_and_stefans_power(wisp, kelvin, x, y):
    seen = exr(wisp, fire(wisp, kelvin, SMOKE))
    within_srgb = np.maximum(np.linalg.solve(TO_XYZ, [x / y, 1, (1 - x - y) / y]), 0)
    wanted, found = TO_XYZ @ within_srgb, TO_XYZ @ seen["emission.RGB"][20, 20]
    assert found[:2] / found.sum() == pytest.approx(wanted[:2] / wanted.sum(), abs=0.002)
    assert found[1] == pytest.approx(24 * (kelvin / 2000) ** 4, rel=0.01)
    assert seen["A"].max() == 0
    np.testing.assert_array_equal(seen["RGB"], seen["emission.RGB"])
    assert exr(wisp, "scene.yaml", "--set=view.exposure=1e6")["R"].max() == 65504


def test_the_film_keeps_a_hue_and_bloom_spreads_the_light(wisp):
    name = fire(wisp, 2200, {**SMOKE, **DARK}, puff(0.5, 0.5, 0.5, 0.2))
    dim, bright = (pixels(wisp, name, f"--set=view.exposure={x}") for x in (0.01, 0.5))
    hue, saturation, _ = colorsys.rgb_to_hsv(*dim[50, 50])
    bright_hue, pale, _ = colorsys.rgb_to_hsv(*bright[50, 50])
    assert 360 * bright_hue == pytest.approx(360 * hue, abs=2)
    assert pale < saturation - 0.15
    assert bright[50, 75, 0] > bright[50, 85, 0] > 5
    assert pixels(wisp, name, "--set=view.bloom=0")[50, 75].max() == 0


def test_a_small_fire_lights_by_the_inverse_square_law(wisp):
    """It is a point source of intensity I, and so gives a surface albedo · I cos θ / (π r²)."""
    view = {**DARK, "tone": "linear", "bloom": 0, "camera": {"yaw": 0, "pitch": 89, "fov": 1}}
    view |= {"obstacles": {"color": [1, 1, 1]}, "smoke": {"color": [1, 1, 1]}}
    cube = "max(abs(x - 0.5), abs(y - 0.5), abs(z - 0.5)) < 0.0625"
    intensity = 24 * 0.125**3 * 1.25**4
    slab = {"box": {"min": [0, -1, 0], "max": [1, 0.1, 1]}}
    seen = exr(wisp, fire(wisp, 2500, view, cube, obstacles=[slab]), size=100)
    (across,) = np.nonzero(seen["A"][50] > 0.5)
    for column in (60, 75):
        aside, height = (column + 0.5 - 50) / len(across), 0.4 - 1.3 / 24  # it is lit from above it
        wanted = intensity * height / math.hypot(aside, height) ** 3 / math.pi
        assert seen["RGB"][50, column] @ TO_XYZ[1] == pytest.approx(wanted, rel=0.06)
    floor = pixels(wisp, fire(wisp, 2500, view, cube))[50, 65]
    assert light_of(floor) @ TO_XYZ[1] == pytest.approx(
        0.2 * intensity * 0.5 / math.hypot(15.5 / len(across), 0.5) ** 3 / math.pi, rel=0.1
    )
    haze = exr(
        wisp, fire(wisp, 2500, view, cube, density=f"0.01*({puff(0.8, 0.5, 0.5)})"), size=100
    )
    lit = haze["RGB"][50, 50 + round(0.3 * len(across))] @ TO_XYZ[1]
    opacity = haze["A"][50, 50 + round(0.3 * len(across))]
    assert lit / opacity == pytest.approx(2 * intensity / (4 * math.pi * 0.3**2), rel=0.2)


def test_alpha_is_the_opacity_and_depth_is_in_metres(wisp):
    view = {**SMOKE, "smoke": {"extinction": 0.4}, "camera": {"yaw": 0, "pitch": 0}}
    name = scene_file(wisp, {"size": [2, 2, 2]}, initial={"density": 1.5}, view=view)
    opacity = 1 - math.exp(-0.4 * 1.5 * 2)
    image, seen = rgba(wisp, name, "--alpha", "--size=40x40"), exr(wisp, name)
    assert image[20, 20, 3] == pytest.approx(255 * opacity, abs=1)
    assert seen["A"][20, 20] == pytest.approx(opacity, rel=0.002)
    assert (image[0, 0, 3], seen["A"][0, 0], seen["Z"][0, 0]) == (0, 0, 1e10)
    ball_at = [
        exr(
            wisp, name, f"--set=obstacles=[{ball([1, 1, z], 0.3)}]", "--set=view.layers=[obstacles]"
        )
        for z in (0.5, 1.5)
    ]
    assert ball_at[0]["Z"][20, 20] - ball_at[1]["Z"][20, 20] == pytest.approx(1, abs=0.01)
    mean_depth = 1 / 0.6 - 2 * (1 - opacity) / opacity  # of an exponential that is cut off
    assert seen["Z"][20, 20] - ball_at[1]["Z"][20, 20] == pytest.approx(mean_depth - 0.2, abs=0.03)


def test_the_alpha_picture_over_the_background_is_the_plain_one(wisp):
    background = [0.2, 0.5, 0.3]
    view = {
        "layers": ["smoke", "obstacles"],
        "background": background,
        "flame": {"brightness": 0.3},
    }
    keys = {"density": puff(0.3, 0.5, 0.5, 0.25), "obstacles": [ball([0.5, 0.2, 0.8], 0.15)]}
    name = fire(wisp, 2000, view, puff(0.7, 0.6, 0.5, 0.2), **keys)
    image, behind = (
        rgba(wisp, name, "--alpha", "--size=100x100"),
        light_of(np.multiply(background, 255)),
    )
    alpha = image[..., 3:] / 255
    assert ((alpha > 0.1) & (alpha < 0.9)).sum() > 300
    over = alpha * light_of(image[..., :3]) + (1 - alpha) * behind
    np.testing.assert_allclose(over, light_of(pixels(wisp, name)), atol=0.015)
    linear = "--set=view.tone=linear", "--set=view.bloom=0"
    seen = exr(wisp, name, *linear, size=100)
    over = np.minimum(seen["RGB"] + (1 - seen["A"][..., None]) * behind, 1)
    np.testing.assert_allclose(over, light_of(pixels(wisp, name, *linear)), atol=0.01)


def test_thin_smoke_scatters_by_its_phase_function(wisp):
    def light(direction):
        view = {
            **SMOKE,
            "light": {"direction": direction, "ambient": 0},
            "smoke": {"extinction": 0.01},
        }
        return exr(wisp, scene_file(wisp, initial={"density": 1}, view=view))["R"][20, 20]

    def phase(cosine):
        lobes = [(0.7, 0.6), (0.3, -0.24)]
        return sum(w * (1 - g * g) / (1 + g * g - 2 * g * cosine) ** 1.5 for w, g in lobes)

    assert light([0, 0, -1]) / light([1, 0, 0]) == pytest.approx(phase(1) / phase(0), rel=0.02)


def test_smoke_fades_toward_open_sides_only(wisp):
    view = {**SMOKE, "smoke": {"extinction": 1}}
    name = scene_file(wisp, {"boundary": {"top": "open"}}, initial={"density": 1}, view=view)
    faded, whole = (
        exr(wisp, name, *more, size=100)["A"] for more in ([], ["--set=view.smoke.fade=0"])
    )
    top = np.nonzero(whole[:, 50] > 0.6)[0][0]
    assert faded[top + 1, 50] < 0.02
    np.testing.assert_allclose(faded[top + 16 :], whole[top + 16 :], atol=1e-3)


def spread(alpha):
    """The mean and the variance of the columns, weighted by the alpha."""
    weights, x = alpha.sum(axis=0) / alpha.sum(), np.arange(alpha.shape[1])
    return weights @ x, weights @ x**2 - (weights @ x) ** 2


@pytest.mark.parametrize("mover", ["smoke", "camera"])
def test_motion_blur_adds_the_variance_of_its_streak(wisp, mover):
    """A streak of length L has the variance L²/12, and is centred on the frame's own time."""
    camera = {**FRONT, "target": ["0.5 + 18*t" if mover == "camera" else 0.5, 0.5, 0.5]}
    initial = {"density": puff(0.5, 0.5, 0.5), "velocity": [18 * (mover == "smoke"), 0, 0]}
    view = {**SMOKE, "camera": camera, "smoke": {"extinction": 0.1}}
    name = scene_file(wisp, {"boundary": "periodic"}, initial=initial, view=view)
    wisp("run", name, "--precision=f64", "--fields=density,velocity", "-o", "run.h5")
    width = exr(wisp, name, "--set=initial.density=1", size=60)["A"][30].sum() / (
        1 - math.exp(-0.1)
    )
    middle, sharp = spread(exr(wisp, name, size=60)["A"])
    for source in (name, "run.h5"):
        centre, blurred = spread(exr(wisp, source, "--shutter=1", "--precision=f64", size=60)["A"])
        assert centre == pytest.approx(middle, abs=0.1)
        assert blurred - sharp == pytest.approx((width * 18 / 60) ** 2 / 12, rel=0.05)


def test_the_camera_follows_its_keyframes(wisp):
    camera = {"yaw": {"keys": [[0, 0], [0.1, 180]]}, "zoom": "1 + 10*t"}
    name = scene_file(wisp, initial={"density": puff(0.8, 0.5, 0.5)}, view={"camera": camera})
    moving = pixels(wisp, name, "--frames=3")
    fixed = pixels(wisp, name, "--frames=3", "--set=view.camera={yaw: 90, zoom: 1.5}")
    assert np.abs(moving - fixed).max() <= 1
    assert "and is 101 at t = 10" in wisp.refusal("check", name, "--set=time={fps: 1, frames: 20}")


def test_more_rays_smooth_an_edge(wisp):
    view = {**SMOKE, "camera": {**FRONT, "zoom": 0.97}, "smoke": {"extinction": 1e3}}
    name = scene_file(wisp, initial={"density": 1}, view=view)
    draft, best = (exr(wisp, name, f"--quality={level}")["A"][20] for level in ("draft", "best"))
    assert set(draft.round(2)) == {0, 1}
    assert ((best > 0.05) & (best < 0.95)).sum() == 2


FADING = {"initial": {"density": 1}, "fluid": {"decay": {"density": 6}}}


@pytest.mark.parametrize("loops", [False, True])
def test_a_flipbook_holds_its_frames_in_rows_and_a_loop_fades_into_its_start(wisp, loops):
    name = scene_file(wisp, view={**SMOKE, "smoke": {"extinction": 2}}, **FADING)
    opacities = 1 - np.exp(-2 * np.exp(-6 * np.arange(0, 19, 2) / 60))
    wanted = opacities[:8]
    if loops:
        shares = np.array([1, 2]) / 3
        wanted = [*opacities[2:8], *((1 - shares) * opacities[8:] + shares * opacities[:2])]
    flags = [
        "--flipbook=4x2",
        f"--frames={18 if loops else 14}",
        "--quality=draft",
        *["--loop"] * loops,
    ]
    sheet = rgba(wisp, name, "--alpha", "--size=16x12", *flags)
    assert sheet.shape == (24, 64, 4)
    np.testing.assert_allclose(sheet[6::12, 8::16, 3].ravel() / 255, wanted, atol=0.01)
    np.testing.assert_allclose(
        exr(wisp, name, *flags, size=8)["A"][4::8, 4::8].ravel(), wanted, atol=0.003
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["-o", "x.mp4", "--alpha"], "--alpha is for PNG"),
        (["-o", "x.png", "--loop"], "not one picture"),
        (["-o", "f%d.png", "--flipbook=2x2"], "one sheet"),
        (["-o", "x.png", "--flipbook=8"], "COLUMNSxROWS"),
        (["-o", "x.png", "--flipbook=8x8", "--frames=9"], "needs 64 pictures"),
        (["-o", "x.png", "--flipbook=8x8", "--size=4000x10"], "one picture in it"),
        (["-o", "x.png", "--quality=high"], "draft, normal or best"),
    ],
)
def test_bad_usage_is_refused(wisp, flags, words):
    assert words in wisp.refusal("render", "plume", "--resolution=12", *flags)
