"""Programs of one's own, in C and in Python, that give wisp their communicator."""

import importlib.util
import subprocess
import sys
import textwrap
import time

import h5py
import numpy as np
import pytest
from conftest import BUILD, FULL, OPENCL, ROOT, SANITIZED
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI
NEEDS_MPI4PY = pytest.mark.skipif(
    SANITIZED or not importlib.util.find_spec("mpi4py"), reason="Python cannot use MPI here"
)

SCENE = """
domain: {{size: [1, 1.2, 0.7], resolution: 12}}
time: {{frames: 3}}
solver: {{tolerance: 1e-13}}
emitters: [{{sphere: {{center: [0.5, {}, 0.4], radius: 0.25}}, density: 1, velocity: [1, 2, 0]}}]
particles: {{count: 11}}
"""

MISTAKES = {
    "size": "the density takes",
    "field": "the field differs from rank 0's (on rank 1)",
    "buffer": "'from' is NULL (on rank 1)",
    "seconds": "must be 0 or more, not -1 (on rank 1)",
    "diagnostics": "'diagnostics' is NULL (on rank 1)",
    "path": "'path' is NULL (on rank 1)",
    "folder": "missing/never.h5",
    "level": "from 0 to 9 (on rank 1)",
    "channel": "wisp_channel_read works on one rank only",
    "scene": "the scene differs from rank 0's (on rank 1)",
}


def last_of(wisp, scene, name="VTKHDF/CellData/density"):
    """As one rank computes it."""
    flags = "--precision=f64", "--fields=density,velocity,particles", "--overwrite"
    wisp("run", scene, *flags, "-o", "one.h5")
    with h5py.File(wisp.folder / "one.h5") as frames:
        return frames[name][-1]


def test_neither_the_program_nor_the_library_links_mpi():
    for name in "bin/wisp", "lib/libwisp.so", "lib/wisp/cpu-f64.so", "lib/wisp/mpi.so":
        linked = subprocess.check_output(["ldd", BUILD / name], text=True)
        assert ("libmpi" in linked) == name.endswith("mpi.so")


def test_a_c_program_runs_a_scene_on_each_half_of_its_ranks_and_survives_one_ranks_mistakes(wisp):
    scenes = [wisp.write(f"{n}.yaml", SCENE.format(y)) for n, y in enumerate((0.4, 0.7))]
    wanted = [last_of(wisp, scene) for scene in scenes]
    wisp.program = BUILD / "tests/ranks/own_communicator"
    on_ranks(wisp, 5)(*scenes)
    found = [np.full_like(field, np.nan) for field in wanted]
    for rank in range(5):
        lines = (wisp.folder / f"rank{rank}.txt").read_text().splitlines()
        said = dict(line.split(":", 1) for line in lines)
        for mistake, cause in MISTAKES.items():
            assert said[mistake].startswith(" 0 2 "), said[mistake]
            assert cause in said[mistake]
        first, count = np.array(said["block"].split(), int).reshape(3, 2).T
        place = tuple(map(slice, first, first + count))
        found[rank % 2][place] = np.array(said["density"].split(), float).reshape(count)
    assert np.abs(wanted[0] - wanted[1]).max() > 0.5
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-10)
    assert not (wisp.folder / "never.h5").exists()


def python_on_ranks(wisp, count, script, *flags, status=0):
    prelude = "import numpy as np, wisp\nfrom mpi4py.MPI import COMM_WORLD as world\n"
    wisp.program = sys.executable
    wisp.env |= {"WISP_LIBRARY": str(BUILD / "lib/libwisp.so")}
    wisp.env |= {"PYTHONPATH": str(ROOT / "app/python")}
    path = wisp.write("script.py", prelude + textwrap.dedent(script))
    return on_ranks(wisp, count)("-B", *flags, path, status=status)


@NEEDS_MPI4PY
def test_mpi4py_ranks_place_their_blocks_and_share_one_file_and_every_error(wisp):
    scene = wisp.write("s.yaml", SCENE.format(0.4))
    velocity = last_of(wisp, scene, "VTKHDF/CellData/velocity")
    particles = last_of(wisp, scene, "particles/position")
    script = """
        def refused(cause, call):
            try:
                call()
            except wisp.InputError as error:
                assert cause in str(error), error
            else:
                raise AssertionError(cause)

        options = dict(precision="f64", output="many.h5", communicator=world)
        errs = world.rank == 1
        refused("no.yaml", lambda: wisp.Simulation("no.yaml" if errs else "s.yaml", **options))
        refused("mpi4py", lambda: wisp.Simulation("s.yaml", communicator=0))
        with wisp.Simulation("s.yaml", **options) as sim:
            refused("real numbers", lambda: sim.__setitem__("density", [1, 2] if errs else 0))
            sim.run(1)
        with wisp.Simulation("s.yaml", resume=True, **options) as sim:
            assert sim.frame == 1
            sim.run()
            velocity, particles = np.zeros((*sim.grid.shape, 3)), np.zeros((11, 3))
            velocity[sim.block.slices] = sim["velocity"]
            particles[sim.block.particles] = sim["particles"]
            assert sim["density"].size < np.prod(sim.grid.shape)
        velocity, particles = world.allreduce(velocity), world.allreduce(particles)
        with wisp.Simulation("s.yaml", precision="f64", communicator=world) as sim:
            whole = np.random.default_rng(0).random(sim.grid.shape)
            sim["density"] = whole[sim.block.slices]
            assert abs(sim.diagnostics().smoke - whole.sum() * sim.grid.spacing**3) < 1e-12
        try:
            with wisp.Simulation("s.yaml", communicator=world):
                assert not errs
        except Exception as error:
            assert type(error) is (AssertionError if errs else wisp.Error)
        else:
            raise SystemExit("this rank did not hear of the exception")
        if world.rank == 0:
            np.savez("found.npz", velocity=velocity, particles=particles)
    """
    assert python_on_ranks(wisp, 3, script, "-m", "mpi4py").stderr == ""
    found = np.load(wisp.folder / "found.npz")
    np.testing.assert_allclose(found["velocity"], velocity, rtol=0, atol=1e-10)
    np.testing.assert_allclose(found["particles"], particles, rtol=0, atol=1e-10)
    with h5py.File(wisp.folder / "many.h5") as frames:
        assert frames["VTKHDF/Steps"].attrs["NSteps"] == 4


@NEEDS_MPI4PY
@pytest.mark.skipif(not OPENCL, reason="only PoCL offers two devices")
def test_the_ranks_take_the_cards_in_turn_unless_one_is_named_and_all_one_engine(wisp, opencl):
    """It only opens the engines, since a simulation would compile its kernels for each device."""
    wisp.env |= {"POCL_DEVICES": "pthread basic", "DISGUISE": "gpu"}
    wisp.env["OMPI_MCA_mca_base_env_list"] = f"LD_PRELOAD={BUILD}/tests/libdisguise.so"
    script = """
        from wisp._engines import engine_info, open_engine
        from wisp._ranks import Ranks

        def cards(name, device=None):
            try:
                engine = open_engine(name, device, "f32", None, Ranks(world))
            except wisp.InputError as error:
                return str(error)
            return world.allgather(engine_info(engine).index)

        said = cards("auto"), cards("gpu", 0), cards("cpu"), cards(["gpu", "cpu"][world.rank // 2])
        print(*said * (world.rank == 0), sep="\\n", end="")
    """
    assert python_on_ranks(wisp, 3, script, "-m", "mpi4py").stdout.splitlines() == [
        "[0, 1, 0]",
        "[0, 0, 0]",
        "[0, 0, 0]",
        "the engine, cpu in f32, differs from rank 0's (on rank 2)",
    ]


@NEEDS_MPI4PY
@pytest.mark.skipif(not FULL, reason="the rank waits five seconds for the others")
def test_an_exception_on_one_python_rank_ends_all_and_leaves_the_file_whole(wisp):
    wisp.write("s.yaml", SCENE.format(0.4))
    script = """
        with wisp.Simulation("s.yaml", output="many.h5", communicator=world) as sim:
            sim.run(2)
            assert world.rank != 1, "only here"
            sim.run()
    """
    started = time.monotonic()
    assert "only here" in python_on_ranks(wisp, 3, script, status=1).stderr
    assert time.monotonic() - started < 30
    with h5py.File(wisp.folder / "many.h5") as frames:
        assert frames["VTKHDF/Steps"].attrs["NSteps"] == 3


@NEEDS_MPI4PY
def test_fields_that_are_set_by_blocks_give_the_run_of_one_rank(wisp):
    """The velocity changes on one block alone, and reaches the others through their halos."""
    wisp.write("s.yaml", SCENE.format(0.4))
    script = """
        def run(**options):
            settings = {"domain.boundary": {"back": "periodic", "front": "periodic"}}
            with wisp.Simulation("s.yaml", precision="f64", set=settings, **options) as sim:
                sim.run(1)
                noise = np.random.default_rng(0).random((*sim.grid.shape, 3))
                noise[3:] = noise[:, 6:] = 0
                sim["velocity"] = sim["velocity"] + noise[sim.block.slices]
                sim["temperature"] = noise[sim.block.slices][..., 0]
                sim.run(1)
                return sim["velocity"], sim["temperature"], sim.block.slices

        *whole, _ = run()
        *blocks, slices = run(communicator=world)
        for wanted, found in zip(whole, blocks):
            np.testing.assert_allclose(found, wanted[slices], rtol=0, atol=1e-10)
    """
    assert python_on_ranks(wisp, 4, script, "-m", "mpi4py").stderr == ""


@NEEDS_MPI4PY
def test_live_fields_and_forces_by_blocks_give_the_run_of_one_rank(wisp):
    """Only one block is written to, and the force varies across the blocks' faces."""
    wisp.write("s.yaml", SCENE.format(0.4))
    script = """
        def run(**options):
            with wisp.Simulation("s.yaml", precision="f64", engine="cpu", **options) as sim:
                density = sim.array("density")
                noise = np.random.default_rng(0).random((*sim.grid.shape, 3))[sim.block.slices]
                for _ in range(2):
                    if not any(sim.block.first):
                        density[:2, :2, :2] += 1
                    sim.add_force(sim.engine.asarray(noise) * (1 + density[..., None]))
                    sim.advance()
                return sim["velocity"], density.numpy(), sim.block.slices

        *whole, _ = run()
        *blocks, slices = run(communicator=world)
        for wanted, found in zip(whole, blocks):
            np.testing.assert_allclose(found, wanted[slices], rtol=0, atol=1e-10)
    """
    assert python_on_ranks(wisp, 4, script, "-m", "mpi4py").stderr == ""
