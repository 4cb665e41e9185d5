"""Each Python example prints what a closed form or a plain loop says, on every engine."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from conftest import BUILD, CACHE, CUDA, OPENCL, ROOT, SANITIZED, SIMULATOR
from PIL import Image
from test_examples import EXPECTED, number_or_word

pytestmark = pytest.mark.skipif(SANITIZED, reason="Python cannot load such a library")
FOLDER = ROOT / "examples/python"
GREATEST = 1 / (4 * math.sin(math.pi / 402) ** 2)

PRINTED = {
    "power": ["iterated", GREATEST, "solver", GREATEST],
    "columns": ["normalised", 3 / 5, 0, -5 / 13, 4 / 5, 1, 12 / 13, "summed", 3, 0, -5, 7, 2, 7],
    "derivative": EXPECTED["derivative"],
}


@pytest.fixture(params=["cpu", *["cudasim", "cuda"] * bool(CUDA), *["opencl"] * OPENCL])
def run(request, tmp_path):
    env = os.environ | {
        "WISP_LIBRARY": str(BUILD / "lib/libwisp.so"),
        "WISP_ENGINE_PATH": str(SIMULATOR),
        "PYTHONPATH": str(ROOT / "app/python"),
        "XDG_CACHE_HOME": str(CACHE),
    }

    def example(name, *words):
        command = [sys.executable, "-B", FOLDER / f"{name}.py", request.param, *words]
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        if request.param == "cuda" and "UnavailableError: --engine=cuda" in result.stderr:
            pytest.skip("there is no card")
        assert (result.returncode, result.stderr) == (0, "")
        return [number_or_word(word) for word in result.stdout.split()]

    return example


def test_every_example_is_checked():
    assert {path.stem for path in FOLDER.glob("*.py")} == {
        *PRINTED,
        "poisson",
        "gray_scott",
        "swirl",
    }


@pytest.mark.parametrize("name", PRINTED)
def test_an_example_prints_the_known_answer(run, name):
    assert run(name) == pytest.approx(PRINTED[name], rel=1e-5)


def test_poisson(run):
    assert run("poisson")[:2] == pytest.approx(["middle", 1 / 16], rel=1e-5)


def splitmix64(count):
    z = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return (z ^ z >> np.uint64(31)) / 2**64


def test_gray_scott(run, tmp_path):
    x, y = np.meshgrid(*[np.linspace(0, 1, 42)] * 2)
    wave = np.sin(9 * x + 5 * y * y) * np.sin(11 * y - 4 * x)
    seeds = (wave + 0.1 * splitmix64(42**2).reshape(42, 42) > 0.95)[1:-1, 1:-1]
    u, v = 1 - 0.5 * seeds, 0.25 * seeds

    def laplacian(q):
        return sum(np.roll(q, by, axis) for by in (1, -1) for axis in (0, 1)) - 4 * q

    for _ in range(20):
        u, v = (
            u + 0.2 * laplacian(u) - u * v * v + 0.037 * (1 - u),
            v + 0.1 * laplacian(v) + u * v * v - 0.097 * v,
        )
    assert run("gray_scott", "40", "20") == pytest.approx(
        ["mean", v.mean(), "max", v.max()], rel=1e-4
    )
    lightness = np.asarray(Image.open(tmp_path / "gray_scott.png").convert("L"))[::-12, ::12]
    assert np.corrcoef(lightness.ravel(), v.ravel())[0, 1] > 0.98


@pytest.mark.skipif(not (BUILD / "lib/wisp/picture.so").exists(), reason="it has no view")
def test_swirl(run, tmp_path):
    """The plume is symmetric, so with no force its spin would be rounding."""
    assert run("swirl", "18", "4")[1] > 1e-6
    assert Image.open(tmp_path / "swirl.png").size == (640, 480)
