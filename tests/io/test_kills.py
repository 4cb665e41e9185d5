"""Whenever the writer is killed or the disk fills, every record that is counted is whole.

A kill leaves what the calls before it wrote. So one run's calls are logged and made again one by
one, with h5py reading the file between each two. Real kills show that they leave those same bytes:
a sample of them, or with `scripts/test --full` one before every call."""

import os
import struct

import h5py
import numpy as np
import pytest
from conftest import BUILD, FULL, SANITIZED
from exports import assert_same_run, count_sound_records, series_of

WRITE, TRUNCATE, SYNC, RENAME = range(4)
PAGE = 4096
SCENE = """
domain: {size: [1, 1.5], resolution: 6}
fluid: {buoyancy: {density: 1}}
emitters: [{box: {min: [0.2, 0.1], max: [0.6, 0.5]}, rate: 1}]
"""
RUN = ("run", "scene.yaml", "--engine=cpu", "--threads=1")
replayed = pytest.mark.skipif(SANITIZED, reason="nearly all of its time is h5py's")


@pytest.fixture(autouse=True)
def scene(wisp):
    wisp.write("scene.yaml", SCENE)


def watched(wisp, *words, status=0, **orders):
    """The calls that it made, and what it said."""
    log, plain = wisp.folder / "log", wisp.env
    log.write_bytes(b"")
    wisp.env = plain | {f"WRITES_{name.upper()}": str(value) for name, value in orders.items()}
    wisp.env |= {"LD_PRELOAD": str(BUILD / "tests/libwatch_writes.so"), "WRITES_LOG": str(log)}
    wisp.env["ASAN_OPTIONS"] = "verify_asan_link_order=0:detect_leaks=0"
    said = wisp(*words, status=status).stderr
    wisp.env = plain
    data, calls, at = log.read_bytes(), [], 0
    while at < len(data):
        kind, inode, place, length = struct.unpack_from("4q", data, at)
        calls.append((kind, inode, place, data[at + 32 : at + 32 + length]))
        at += 32 + length
    return calls, said


def replay(calls, path, before=b""):
    """Yields a copy of the file in each state that it had under its name. A kill can also tear a
    write between two pages."""
    copy, own, is_named = path.with_name("copy.h5"), path.stat().st_ino, bool(before)
    copy.write_bytes(before)
    with copy.open("r+b", buffering=0) as file:
        for kind, inode, place, data in calls:
            is_named |= (kind, inode) == (RENAME, own)
            if inode != own or kind == SYNC:
                continue
            if kind == TRUNCATE:
                file.truncate(place)
            for end in [*range(PAGE - place % PAGE, len(data), PAGE), len(data)]:
                os.pwrite(file.fileno(), data[:end], place)
                if is_named:
                    yield copy
    assert copy.read_bytes() == path.read_bytes()


def tallest_index(path):
    """The most levels that a chunk index has; a node starts with TREE, its kind and its height."""
    return 1 + max(node[0] for node in path.read_bytes().split(b"TREE\x01")[1:])


def truth_of(wisp, *words):
    wisp(*RUN, *words, "-o", "truth.h5")
    return series_of(wisp.folder / "truth.h5")


@replayed
def test_every_state_of_a_run_that_outgrows_its_plan(wisp):
    """Planned for three frames, its index has 128 entries to a node, and splits."""
    out, truth = wisp.folder / "out.h5", truth_of(wisp, "--frames=135")
    calls, _ = watched(wisp, *RUN, "--frames=3", "-o", out)
    counts = [count_sound_records(state, truth) for state in replay(calls, out)]
    before = out.read_bytes()
    calls, _ = watched(wisp, *RUN, "--frames=135", "-o", out, "--resume")
    counts += [count_sound_records(state, truth) for state in replay(calls, out, before)]
    assert counts == sorted(counts)
    assert set(counts) == set(range(1, 137))
    assert tallest_index(out) == 2


@replayed
@pytest.mark.parametrize(("records", "entries", "levels"), [(70, 4, 4), (140, 6, 3)][: 1 + FULL])
def test_every_state_while_the_indices_grow_tall(wisp, records, entries, levels):
    out, wisp.program = wisp.folder / "out.h5", BUILD / "tests/write_records"
    calls, _ = watched(wisp, out, records, entries)
    truth = {
        "VTKHDF/CellData/density": np.add.outer(100 * np.arange(records), range(6)).astype("f4"),
        "VTKHDF/Steps/Values": np.arange(records, dtype=float),
        "diagnostics/smoke": np.arange(64 * records, dtype=float),
    }
    counts = [count_sound_records(state, truth, lambda n: 64 * n) for state in replay(calls, out)]
    assert set(counts) == set(range(records + 1))
    assert tallest_index(out) >= levels


def test_every_state_of_going_back_to_a_checkpoint_can_be_read_and_resumed(wisp):
    out, kept = wisp.folder / "out.h5", wisp.folder / "out.checkpoint.h5"
    truth = truth_of(wisp, "--frames=5")
    wisp(*RUN, "--frames=2", "-o", out)
    early = kept.read_bytes()
    wisp(*RUN, "--frames=4", "-o", out, "--resume")
    kept.write_bytes(early)
    before = out.read_bytes()
    calls, _ = watched(wisp, *RUN, "--frames=5", "-o", out, "--resume")
    counts = []
    for number, state in enumerate(replay(calls, out, before)):
        counts.append(count_sound_records(state, truth))
        with h5py.File(state) as file:
            assert b"resolution: 6" in file["scene"][()]
        if FULL or number % (20 if SANITIZED else 3) == 0:
            wisp.write("again.h5", state.read_bytes())
            wisp.write("again.checkpoint.h5", early)
            wisp(*RUN, "--frames=5", "-o", "again.h5", "--resume")
            assert_same_run(wisp.folder / "again.h5", wisp.folder / "truth.h5")
    assert sorted(set(counts)) == [3, 4, 5, 6]


def sample(count, size):
    """The first calls, which make the file; the last, which close it; and some between."""
    chosen = np.random.default_rng(0).choice(count, 2 if SANITIZED else size, replace=False)
    return range(count) if FULL else [0, *chosen, count - 1]


def stop_and_resume(wisp, words, status, **order):
    out, truth = wisp.folder / "out.h5", wisp.folder / "truth.h5"
    for path in wisp.folder.glob("out.*"):
        path.unlink()
    calls, said = watched(wisp, *RUN, *words, "-o", out, status=status, **order)
    if out.exists():
        assert count_sound_records(out, series_of(truth)) > 0
        assert list(replay(calls, out))
    wisp(*RUN, *words, "-o", out, "--resume")
    assert_same_run(out, truth)
    return said


@pytest.mark.parametrize("words", [["--frames=135"], ["--frames=3", "--checkpoint-every=0"]])
def test_a_real_kill_leaves_whole_records_and_a_run_to_resume(wisp, words):
    calls, _ = watched(wisp, *RUN, *words, "-o", "truth.h5")
    for call in sample(len(calls), 12):
        stop_and_resume(wisp, words, -9, kill=call)


def test_a_full_disk_is_named_and_the_run_goes_on_when_there_is_room(wisp):
    words = ["--frames=3", "--checkpoint-every=0"]
    calls, _ = watched(wisp, *RUN, *words, "-o", "truth.h5")
    for call in sample(len(calls), 25):
        said = stop_and_resume(wisp, words, 1, fail=call)
        assert said.endswith("No space left on device\n")
        assert not [*wisp.folder.glob(".wisp-*"), *wisp.folder.glob("*.part")]


def test_a_checkpoint_takes_its_name_only_when_it_and_the_frames_are_synced(wisp):
    calls, _ = watched(wisp, *RUN, "--frames=2", "-o", "out.h5")
    frames, kept = ((wisp.folder / n).stat().st_ino for n in ("out.h5", "out.checkpoint.h5"))
    renamed = max(n for n, call in enumerate(calls) if call[:2] == (RENAME, kept))
    for own in (frames, kept):
        assert [kind for kind, inode, *_ in calls[:renamed] if inode == own][-1] == SYNC
