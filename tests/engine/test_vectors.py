"""The hot kernels of the CPU engine do their arithmetic on whole vectors.

Valgrind counts how often each instruction of a run is executed, and objdump says what it is. That
needs no clock, and sees just the tags that the run takes. Valgrind has AVX2 but not AVX-512.
"""

import os
import platform
import re
import shutil
import subprocess
from collections import Counter

import pytest
from conftest import BUILD, ROOT, SANITIZED

MODULE = BUILD / "lib/wisp/cpu-f32.so"
PLUME = [ROOT / "bench/benchmark-plume.yaml", "--frames=2", "--set=domain.size=[1, .5, .5]"]
PLUME += ["--set=emitters.0.sphere.center=[.5, .2, .2]", "--set=time.fps=8"]
ARITHMETIC = re.compile(r"v(?:add|sub|mul|div|min|max|fn?m(?:add|sub)\d+)([sp])[sd] ")

PROJECTION = [
    "pressure_residual",
    "pressure_subtract_gradient",
    "pressure_remove_mean",
    "cg_update_direction",
    "cg_update_solution",
    "multigrid_presmooth",
    "multigrid_restrict_jk",
    "multigrid_restrict_i",
    "multigrid_prolong",
    "multigrid_relax",
    "multigrid_relax_dot",
    "multigrid_apply",
]
SCALARS = ["sweep_face_values", "sweep_update", "transport_demand"]
MOMENTUM = ["momentum_extrapolate", "force_add_with_pressure"]
TRACING = ["advect_trace_back", "advect_correct", "cpu_sample", "force_add", *MOMENTUM, *SCALARS]
FLUXES = ["flux_of_momentum", "pressure_accumulate", *MOMENTUM, *SCALARS]
DIFFUSION = ["diffuse_explicitly", "diffuse_apply", "diffuse_precondition"]
SPHERE = "obstacles=[{sphere: {center: [.5, .3, .3], radius: .08}}]"

# The flags, the kernels that must be in vectors, and those that cannot be.
RUNS = {
    "plume": ([], TRACING + PROJECTION, []),
    "2D": (
        ["--resolution=128", "--set=domain.size=[1, 1]", "--set=emitters.0.sphere.center=[.5, .2]"],
        TRACING + PROJECTION,
        [],
    ),
    "sphere": (["--set", SPHERE], PROJECTION + SCALARS, ["backtrace_clipped"]),
    "particles": (["--set=particles={count: 4096, region: {sdf: -1}}"], ["tracer_move"], []),
    "conservative": (
        ["--set=solver.advection=conservative", "--set=fluid.viscosity=0.002", "--set=time.fps=60"],
        FLUXES + DIFFUSION,
        [],
    ),
}


@pytest.fixture(scope="module")
def listing():
    """For each address of arithmetic: the function, and whether it is on one value."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    if SANITIZED or platform.machine() != "x86_64" or "BUILD_TYPE:STRING=Release" not in cache:
        pytest.skip("only a release build on x86-64 is held to this")
    if not shutil.which("valgrind") and "CI" not in os.environ:
        pytest.skip("Valgrind is not installed")
    text = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", MODULE], text=True)
    found, function = {}, None
    for line in text.splitlines():
        if line.endswith(">:"):
            function = line.split("<")[1].split(">")[0].split(".")[0]
        elif match := ARITHMETIC.search(line):
            width = "one" if match[1] == "s" else re.search(r"%([xyz]mm)", line)[1]
            found[int(line.split(":")[0], 16)] = function, width
    return found


def executed(profile):
    """The addresses in the module, each with its count."""
    is_ours = is_call = False
    for line in profile.read_text().splitlines():
        if line.startswith("ob="):
            is_ours = line.endswith(MODULE.name)
        elif line.startswith("0x") and is_ours and not is_call:
            address, count = line.split()
            yield int(address, 16), int(count)
        is_call = line.startswith("calls=")


@pytest.mark.parametrize("run", RUNS)
def test_hot_kernels_run_in_vectors(wisp, listing, run):
    flags, vectorised, scalar = RUNS[run]
    options = ["dump-instr=yes", "dump-line=no", "compress-pos=no", "compress-strings=no"]
    wisp.flags = ["--tool=callgrind", *(f"--{o}" for o in options), "--callgrind-out-file=profile"]
    wisp.flags.append(wisp.program)
    wisp.program = "valgrind"
    wisp("run", *PLUME, "--engine=cpu", "--threads=1", *flags)
    counts = Counter()
    for address, count in executed(wisp.folder / "profile"):
        if address in listing:
            function, width = listing[address]
            counts[re.sub("(_tile)?_avx2$", "", function), width] += count

    def share(kernel):
        """Of the values that it computes, those in whole vectors."""
        wide = 8 * counts[kernel, "ymm"]
        return wide / (wide + counts[kernel, "one"] + 4 * counts[kernel, "xmm"] or 1)

    assert {k: share(k) for k in vectorised if share(k) < 0.9} == {}
    assert [k for k in scalar if counts[k, "one"] == 0 or share(k) > 0.1] == []


def test_they_have_the_widest_vectors_too(listing):
    wide = {re.sub("(_tile)?_avx512$", "", f) for f, width in listing.values() if width == "zmm"}
    assert set(TRACING + PROJECTION + FLUXES + DIFFUSION) - wide == set()
