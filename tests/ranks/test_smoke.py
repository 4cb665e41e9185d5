"""Every scene in scenes/ gives on several ranks the answer of one. A new feature of the smoke joins
one of them, or gets its own."""

import pytest
from conftest import CUDA, FULL, SANITIZED
from support.comparison import SCENES, assert_same, differences, run_scene
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI

EACH_SCENE = pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES.keys())
NOT_SANITIZED = pytest.mark.skipif(SANITIZED, reason="the sanitizers run a sample of the cases")


@EACH_SCENE
def test_ranks_give_the_answer_of_one(on_each_engine, scene):
    wisp, (engine,) = on_each_engine, on_each_engine.flags
    is_sampled = not SANITIZED and (FULL or scene.stem in ("long-steps", "paddle"))
    if engine != "--engine=cpu" and not is_sampled:
        pytest.skip("the simulator and PoCL are slow; --full runs every scene on them")
    counts = [2, 3, 8, *[4, 5, 6, 7, 12] * FULL] if engine == "--engine=cpu" else [4]
    one = run_scene(wisp, scene)
    assert abs(one["VTKHDF/CellData/velocity"][-1]).max() > 0.1
    for ranks in [4] if SANITIZED else counts:
        assert_same(one, run_scene(on_ranks(wisp, ranks), scene), 1e-10)


@NOT_SANITIZED
@EACH_SCENE
def test_a_run_resumes_on_another_number_of_ranks(wisp, scene):
    wisp.flags = ["--engine=cpu"]
    whole = run_scene(wisp, scene)
    run_scene(on_ranks(wisp, 3), scene, more=["--overwrite", "--frames=1"])
    assert_same(whole, run_scene(on_ranks(wisp, 4), scene, more=["--resume"]), 1e-10)


@NOT_SANITIZED
@EACH_SCENE
def test_single_precision_is_as_accurate_as_on_one_rank(wisp, scene):
    wisp.flags = ["--engine=cpu"]
    exact = run_scene(wisp, scene)
    one, many = (
        differences(exact, run_scene(w, scene, "f32", 1e-6)) for w in (wisp, on_ranks(wisp, 4))
    )
    assert max(many.values()) < 3 * max(one.values())


@NOT_SANITIZED
def test_the_same_ranks_give_the_same_bits(wisp):
    wisp.flags = ["--engine=cpu"]
    first, second = (run_scene(on_ranks(wisp, 3), SCENES["paddle"], "f32", 1e-3) for _ in range(2))
    assert_same(first, second, 0)


@NOT_SANITIZED
def test_a_grid_with_several_distributed_levels_and_chained_sweeps(wisp):
    wisp.flags = ["--engine=cpu", "--threads=2"]
    scene = wisp.folder / wisp.write(
        "large.yaml",
        """
domain: {size: [0.6, 0.6, 1], resolution: 100, boundary: {top: open}}
time: {fps: 100, frames: 1}
initial: {velocity: ["sin(9*y + 7*z)", "cos(11*x*z)", "sin(8*x + 5*z)"]}
""",
    )
    one = run_scene(wisp, scene)
    for ranks in (2, 3):
        assert_same(one, run_scene(on_ranks(wisp, ranks), scene), 1e-10)


def test_schroedingers_smoke_stays_on_one_rank(wisp):
    said = on_ranks(wisp, 2).refusal("run", "jet", "--engine=cpu", "--quiet", "-o", "out.h5")
    assert "model: the Fourier transforms of 'schroedinger' need the whole grid on one rank" in said


@pytest.mark.skipif(not CUDA, reason="only the simulator can pretend to have so much memory")
def test_the_limit_on_cells_and_the_memory_are_those_of_a_rank(wisp, simulator):
    """1400³ is 1.28 times 2³¹."""
    scene = wisp.write("s.yaml", "domain: {resolution: 1400, size: [1, 1, 1]}")
    wisp.flags = ["--engine=cudasim"]
    wisp.env["CUDASIM_MEGABYTES"] = str(1 << 20)
    assert "past the limit of 2^31" in wisp.refusal("check", scene, "--quiet")
    two, eight = (on_ranks(wisp, n).json("check", scene)["memory_bytes"] for n in (2, 8))
    assert two / eight == pytest.approx(4, rel=0.05)
