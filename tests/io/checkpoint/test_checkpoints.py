"""A simulation that is saved and restored continues bit for bit."""

import shutil

import h5py
import numpy as np
import pytest
import yaml
from conftest import BUILD, CUDA, ROOT, SANITIZED

STATES = ROOT / "tests/io/checkpoint/states"
SCENES = sorted(path.stem for path in STATES.glob("*.yaml"))
STORED = ROOT / "tests/io/format1"
VARIANTS = [("cpu", "f32"), ("cpu", "f64")][: 2 - SANITIZED] + [("cudasim", "f32")] * bool(CUDA)


@pytest.fixture(autouse=True)
def driver(wisp, simulator):
    wisp.program = BUILD / "tests/break_run"


def dumped(wisp, name):
    return np.fromfile(wisp.folder / name)


@pytest.mark.parametrize("stirs", [[], ["stir"]])
@pytest.mark.parametrize(("engine", "precision"), VARIANTS)
@pytest.mark.parametrize("scene", SCENES)
def test_a_break_at_every_frame_changes_no_bit(wisp, scene, engine, precision, stirs):
    for name, pause in (("whole", []), ("broken", ["write", "c.h5", "read", "c.h5"])):
        steps = ["start"]
        for frame in range(6):
            steps += [*stirs * (frame in (1, 2)), *pause, "dump", f"{name}{frame}", "advance"]
        wisp(engine, precision, STATES / f"{scene}.yaml", *steps)
    for frame in range(6):
        whole, broken = dumped(wisp, f"whole{frame}"), dumped(wisp, f"broken{frame}")
        np.testing.assert_array_equal(broken, whole, f"frame {frame}")
        assert broken.tobytes() == whole.tobytes()
    assert np.nanmax(np.abs(dumped(wisp, "whole5") - dumped(wisp, "whole4"))) > 0.1


@pytest.mark.parametrize(("engine", "precision"), VARIANTS)
@pytest.mark.parametrize("scene", SCENES)
def test_a_break_within_a_frame_changes_no_bit(wisp, scene, engine, precision):
    text = yaml.safe_load((STATES / f"{scene}.yaml").read_text())
    text["time"] = {**text.get("time", {}), "steps_per_frame": 8}
    text["time"].pop("cfl", None)
    path = wisp.write("scene.yaml", yaml.safe_dump(text))
    for file in STATES.iterdir():
        shutil.copy(file, wisp.folder)
    pauses = ["step", "write", "c.h5", "read", "c.h5", "step", "dump", "within"]
    for name, steps in (("whole", []), ("broken", pauses)):
        frames = ["stir", *steps, "advance"] * 2
        wisp(engine, precision, path, "start", *frames, "dump", name)
    assert dumped(wisp, "broken").tobytes() == dumped(wisp, "whole").tobytes()
    assert (dumped(wisp, "within")[-1], dumped(wisp, "whole")[-1]) == (1, 2)  # the frames


@pytest.mark.skipif(not CUDA, reason="this build has one engine")
@pytest.mark.parametrize("scene", SCENES)
def test_another_engine_goes_on_from_the_same_state(wisp, scene):
    path, last = STATES / f"{scene}.yaml", ["advance", "dump"]
    wisp("cpu", "f64", path, "start", "advance", "advance", "write", "c.h5", *last, "cpu")
    wisp("cudasim", "f64", path, "read", "c.h5", *last, "other")
    np.testing.assert_allclose(dumped(wisp, "other"), dumped(wisp, "cpu"), rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("scene", ["smoke", "conservative", "schroedinger"])
def test_a_checkpoint_of_format_1_is_read_whole(wisp, scene):
    """Saved again at once, it has all that it had but ghost cells and the mass fixer."""
    with h5py.File(STORED / f"{scene}.checkpoint.h5") as old:
        text = wisp.write("scene.yaml", old["scene"][0])
        wisp("cpu", "f32", text, "read", old.filename, "write", "c.h5", "advance")
        names = []
        old.visit(names.append)
        with h5py.File(wisp.folder / "c.h5") as new:
            for name in set(names) - {"scene", "fluxes/owed"}:
                if isinstance(old[name], h5py.Dataset):
                    has_ghosts = name in ("flow/pressure", "flow/density", "flow/temperature")
                    cells = [
                        slice(2, -2) if has_ghosts and n > 1 else slice(n) for n in old[name].shape
                    ]
                    np.testing.assert_array_equal(
                        new[name][tuple(cells)], old[name][tuple(cells)], name
                    )
        assert old["progress/frame"][0] == 3


@pytest.fixture
def kept(wisp):
    return shutil.copy(STORED / "conservative.checkpoint.h5", wisp.folder / "c.h5")


def refusal(wisp, precision="f32"):
    return wisp.refusal("cpu", precision, STATES / "conservative.yaml", "read", "c.h5")


@pytest.mark.parametrize("share", [0, 0.0003, 0.5, 0.9999])
def test_a_truncated_checkpoint_is_named_as_such(wisp, kept, share):
    kept.write_bytes(kept.read_bytes()[: int(share * kept.stat().st_size)])
    assert refusal(wisp) == "c.h5: this checkpoint is truncated"


def test_a_newer_or_foreign_checkpoint_is_named_as_such(wisp, kept):
    assert "resume with --precision=f32" in refusal(wisp, "f64")
    with h5py.File(kept, "r+") as file:
        file.attrs["wisp_checkpoint_format"] = 3
    assert "format 3, from a newer wisp" in refusal(wisp)
    shutil.copy(STORED / "stream.h5", kept)
    assert "a frame file, not a checkpoint" in refusal(wisp)
    h5py.File(kept, "w").close()
    assert "not a checkpoint of wisp's" in refusal(wisp)
    kept.write_text("domain: {}")
    assert "nor any HDF5 file" in refusal(wisp)


def test_a_flipped_bit_is_refused_or_does_no_harm(wisp, kept):
    wisp.env["ASAN_OPTIONS"] = "detect_leaks=0"  # HDF5 loses memory over a bad checksum
    sound, refused = kept.read_bytes(), 0
    words = "cpu", "f32", STATES / "conservative.yaml", "read", "c.h5", "advance", "dump"
    wisp(*words, "sound")
    places = np.random.default_rng(0).choice(len(sound), 10 if SANITIZED else 40)
    for at in places:
        kept.write_bytes(sound[:at] + bytes([sound[at] ^ 16]) + sound[at + 1 :])
        process = wisp.start(*words, "flipped")
        said = process.communicate()[1]
        if process.returncode == 0:
            assert dumped(wisp, "flipped").tobytes() == dumped(wisp, "sound").tobytes()
        else:
            assert (process.returncode, "damaged" in said) == (2, True), said
            refused += 1
    assert refused > len(places) / 2
