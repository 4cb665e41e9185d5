"""Each example prints what a closed form says, on every variant that can run here."""

import math
import os
import subprocess

import pytest
from conftest import BUILD, CACHE, CUDA, OPENCL, ROOT, SANITIZED

TIMES = [1, 2, 3, 4]

# The words and numbers that each prints.
EXPECTED = {
    "power": ["eigenvalue", 2 + math.sqrt(2)],
    "strings": ["replaced", "2:", "smoke", "over", "foggy", "hills", "smoke"],
    "tags": ["add", 5, 7, 9, "multiply", 4, 10, 18],
    "columns": ["column", 3 / 5, 4 / 5, "column", 0, 0, "column", -5 / 13, 12 / 13],
    # Each odd sine has 1/50 of the hot spot, and a step divides it by 1 + 8 sin²(kπ/200).
    "heat": [
        "middle",
        sum((1 + 8 * math.sin(k * math.pi / 200) ** 2) ** -10 for k in range(1, 100, 2)) / 50,
    ],
    "derivative": [
        "value",
        sum(math.exp(-t / 2) * math.sin(t / 2) for t in TIMES),
        "derivative",
        sum(t * math.exp(-t / 2) * (math.cos(t / 2) - math.sin(t / 2)) for t in TIMES),
    ],
}

ENGINES = ["cpu", *(["cudasim"] if CUDA else []), *(["cuda"] if CUDA and not SANITIZED else [])]
ENGINES += ["opencl"] if OPENCL else []
TOLERANCES = {"f32": 1e-5} if SANITIZED else {"f32": 1e-5, "f64": 1e-12}


def test_every_example_is_checked():
    assert {source.stem for source in (ROOT / "examples").glob("*.c")} == set(EXPECTED)


def number_or_word(text):
    try:
        return float(text)
    except ValueError:
        return text


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", EXPECTED)
def test_an_example_prints_the_known_answer(name, engine, precision):
    program = BUILD / "examples" / f"{engine}_{precision}" / name
    env = os.environ | {"XDG_CACHE_HOME": str(CACHE)}
    result = subprocess.run([program], capture_output=True, text=True, timeout=120, env=env)
    if engine == "cuda" and result.returncode == 3:
        pytest.skip(result.stderr.strip())
    assert result.returncode == 0, result.stderr
    printed = [number_or_word(word) for word in result.stdout.split()]
    assert printed == pytest.approx(EXPECTED[name], rel=TOLERANCES[precision])


@pytest.mark.skipif(SANITIZED, reason="the same as in the plain build")
def test_another_project_is_told_which_engines_it_may_ask_for(tmp_path):
    def configure(engine, precision):
        (tmp_path / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(mine C)\n"
            f'add_subdirectory("{ROOT}" wisp EXCLUDE_FROM_ALL)\n'
            f"wisp_add_program(mine ENGINE {engine} PRECISION {precision}\n"
            f'  SOURCES "{ROOT}/examples/tags.c" KERNELS "{ROOT}/examples/tags_kernels.h")\n'
        )
        command = ["cmake", "-S", tmp_path, "-B", tmp_path / "build", "-DWISP_CUDA=OFF"]
        result = subprocess.run(command, capture_output=True, text=True)
        return " ".join(result.stderr.split()) if result.returncode else None

    assert "the engine 'cuda' is not built; this build has cpu" in configure("cuda", "f32")
    assert "PRECISION is f32 or f64, not 'double'" in configure("cpu", "double")
    assert configure("cpu", "f64") is None
