"""Pictures into files, read back with PIL and ffmpeg."""

import json
import os
import resource
import signal
import subprocess

import numpy as np
import pytest
from conftest import BUILD
from PIL import Image, ImageSequence

COLOURS = np.array([[200, 30, 40], [20, 180, 60], [30, 50, 220], [240, 240, 240]], np.uint8)


@pytest.fixture
def driver(wisp):
    wisp.program = BUILD / "tests/render/write_movie"
    return wisp


def noise(count, width=5, height=3):
    return np.random.default_rng(0).integers(0, 256, (count, height, width, 3), np.uint8)


def bands(count, width=32, height=32):
    """Picture n has colour n in its top 16 rows, and the next one below."""
    lower = np.arange(height) >= 16
    rows = COLOURS[(np.arange(count)[:, None] + lower) % len(COLOURS)]
    return np.repeat(rows[:, :, None], width, axis=2)


def plan(pictures, fps=25, first=0, last=None, every=1, overwrite=False):
    count, height, width, _ = pictures.shape
    last = first + every * max(count - 1, 0) if last is None else last
    return [width, height, fps, first, last, every, int(overwrite)]


def write(driver, name, pictures, status=0, limit=None, **planned):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    with open(os.memfd_create("pictures"), "w+b") as raw:
        raw.write(pictures.tobytes())
        raw.seek(0)
        words = plan(pictures, **planned)
        return driver(name, *words, status=status, stdin=raw, preexec_fn=limit and limit_files)


def files(driver):
    return sorted(path.name for path in driver.folder.iterdir())


def probe(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
    (stream,) = json.loads(subprocess.check_output(command))["streams"]
    return stream


def decode(path, width, height):
    command = ["ffmpeg", "-v", "error", "-i", path, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, height, width, 3)


def fake_ffmpeg(driver, script):
    (driver.folder / "bin").mkdir()
    (driver.folder / driver.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    driver.env["PATH"] = f"{driver.folder}/bin:{driver.env['PATH']}"


@pytest.mark.parametrize("name", ["a.png", "A.PNG", "100%s%n.png", "5%%d.png", "-é d.png"])
def test_a_still_is_exact_and_has_its_name(driver, name):
    write(driver, name, noise(1))
    assert files(driver) == [name]
    with Image.open(driver.folder / name) as image:
        assert (image.format, image.mode, "srgb" in image.info) == ("PNG", "RGB", True)
        assert np.array_equal(image, noise(1)[0])


def test_a_smooth_picture_is_small(driver):
    y, x = np.indices((256, 256), np.uint8)
    write(driver, "a.png", np.stack([x, y, x + y], -1)[None])
    assert (driver.folder / "a.png").stat().st_size < 256 * 256 * 3 / 50


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("f_%04d.png", ["f_0005.png", "f_0008.png", "f_0010.png"]),
        ("%d.Png", ["5.Png", "8.Png", "10.Png"]),
        ("9%%%s%02d%%d%n.png", ["9%%s05%d%n.png", "9%%s08%d%n.png", "9%%s10%d%n.png"]),
    ],
)
def test_a_series_is_named_by_frame(driver, name, names):
    write(driver, name, noise(3), first=5, last=10, every=3)
    assert files(driver) == sorted(names)
    for file, picture in zip(names, noise(3), strict=True):
        assert np.array_equal(Image.open(driver.folder / file), picture)


def test_a_folder_has_no_place_for_a_number(driver):
    (driver.folder / "100%done").mkdir()
    write(driver, "100%done/%d.png", noise(1))
    assert os.listdir(driver.folder / "100%done") == ["0.png"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.jpg", "end it in .png, .exr, .mp4 or .gif"),
        ("png", "end it in .png, .exr, .mp4 or .gif"),
        ("%d_%02d.png", "two places"),
        ("%4d.png", "like %04d"),
        ("%099999999999999999999d.png", "at most 20 digits"),
        ("a" * 5000 + ".png", "too long"),
        ("a" * 250 + "%d.png", "too long"),
        ("no/a.png", "No such file"),
        ("no/%d.png", "No such file"),
        ("no/a.mp4", "No such file"),
        ("a.gif", "take fewer frames"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_name_or_plan_is_refused_at_once(driver, name, cause):
    assert cause in driver.refusal(name, *plan(noise(0, 640, 480), last=10**9))


@pytest.mark.parametrize("name", ["a.png", "a.mp4", "a.gif"])
def test_an_existing_file_needs_overwrite_and_a_picture(driver, name):
    path = driver.folder / driver.write(name, "mine")
    assert "--overwrite" in driver.refusal(name, *plan(bands(1)))
    write(driver, name, bands(0), overwrite=True)
    write(driver, "new" + name, bands(0))
    assert (files(driver), path.read_bytes()) == ([name], b"mine")
    write(driver, name, bands(1), overwrite=True)
    assert (files(driver), probe(path)["width"]) == ([name], 32)


@pytest.mark.parametrize("number", [2, 5, 123456788, 10**9])
def test_a_series_is_refused_for_any_planned_file(driver, number):
    name = driver.write(f"f{number:03}7.png", "mine")
    words = plan(noise(0), first=2, last=10**9, every=3)
    assert f"{name}: this file exists" in driver.refusal("f%03d7.png", *words)


def test_a_series_passes_files_that_are_not_planned(driver):
    others = ["f001.png", "f003.png", "f011.png", "f5.png", "f0005.png", "f+05.png", "g005.png"]
    for name in others:
        driver.write(name, "mine")
    write(driver, "f%03d.png", noise(3), first=2, every=3)
    assert files(driver) == sorted([*others, "f002.png", "f005.png", "f008.png"])


def test_overwrite_replaces_a_series_but_not_a_folder(driver):
    driver.write("1.png", "mine")
    write(driver, "%d.png", noise(2), overwrite=True)
    assert np.array_equal(Image.open(driver.folder / "1.png"), noise(2)[1])
    (driver.folder / "2.png").mkdir()
    assert "not a plain file" in driver.refusal("%d.png", *plan(noise(4), overwrite=True))


@pytest.mark.parametrize(("name", "width", "height"), [("-y.mp4", 32, 32), ("é d%d.MP4", 33, 31)])
def test_an_mp4_plays_anywhere_in_its_colours(driver, name, width, height):
    write(driver, name, bands(4, width, height), fps=30, every=2)
    path = driver.folder / name
    expected = {"codec_name": "h264", "pix_fmt": "yuv420p", "r_frame_rate": "30/1"}
    expected |= dict.fromkeys(["color_space", "color_transfer", "color_primaries"], "bt709")
    assert expected.items() <= probe(path).items()
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    even = width + width % 2, height + height % 2
    away_from_the_edge = np.r_[:10, 22:32]
    difference = decode(path, *even).astype(int) - bands(4, *even)
    assert np.abs(difference[:, away_from_the_edge]).max() <= 8


@pytest.mark.parametrize(("fps", "kept"), [(25, 1), (50, 1), (60, 2), (120, 3)])
def test_a_gif_loops_in_real_time_with_delays_that_browsers_honour(driver, fps, kept):
    write(driver, "a:b.gif", bands(12), fps=fps)
    with Image.open(driver.folder / "a:b.gif") as gif:
        assert gif.info["loop"] == 0
        frames = [(f.info["duration"], f.convert("RGB")) for f in ImageSequence.Iterator(gif)]
    delays, pictures = zip(*frames, strict=True)
    assert min(delays) >= 20
    assert sum(delays) == pytest.approx(12 * 1000 / fps, abs=10)
    assert np.abs(np.stack(pictures).astype(int) - bands(12)[::kept]).max() <= 2


def test_a_missing_ffmpeg_is_named(driver):
    driver.env["PATH"] = str(driver.folder)
    assert "need ffmpeg" in driver.refusal("a.mp4", *plan(bands(1)), status=3)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo no x264 >&2; echo here >&2; exit 7", "failed with status 7: no x264; here"),
        ("cat >/dev/null; seq 100000 >&2; exit 1", "failed with status 1: 1; 2; 3"),
        ("kill -KILL $$", "was ended by a signal"),
        ("exit 0", "ended before the last picture"),
    ],
)
def test_a_failure_of_ffmpeg_is_passed_on(driver, script, cause):
    fake_ffmpeg(driver, script)
    path = driver.folder / driver.write("a.mp4", "mine")
    result = write(driver, "a.mp4", bands(4, 512, 512), status=1, overwrite=True)
    assert f"a.mp4: ffmpeg {cause}" in result.stderr
    assert (files(driver), path.read_bytes()) == (["a.mp4", "bin"], b"mine")


@pytest.mark.parametrize("name", ["a.png", "a.mp4", "a.gif"])
def test_a_file_that_does_not_fit_is_not_left(driver, name):
    result = write(driver, name, noise(1, 64, 64), status=1, limit=2000)
    assert result.stderr.startswith(f"{name}: ")
    assert files(driver) == []


def test_ctrl_c_leaves_ffmpeg_to_finish(driver):
    pictures = bands(3, 256, 256)
    words = plan(pictures, last=100)
    process = driver.start("a.mp4", *words, stdin=subprocess.PIPE, start_new_session=True)
    for number, picture in enumerate(pictures):
        process.stdin.buffer.write(picture.tobytes())
        process.stdin.flush()
        assert process.stdout.readline() == f"{number}\n"
        os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("", "")
    assert probe(driver.folder / "a.mp4")["nb_frames"] == "3"
