"""Whenever the writer is killed or the disk fills, every record that is counted is whole.

A kill leaves what the calls before it wrote. So one run's calls are logged and made again one by
one, with h5py reading the file between each two. Real kills show that they leave those same bytes:
a sample of them, or with `scripts/test --full` one before every call."""

import os

import h5py
import numpy as np
import pytest
from conftest import BUILD, FULL, SANITIZED
from exports import assert_same_run, count_sound_records, series_of
from watching import (
    PAGE,
    RENAME,
    RUN,
    SCENE,
    SYNC,
    TRUNCATE,
    tallest_index,
    truth_of,
    truth_of_records,
    watched,
)

replayed = pytest.mark.skipif(SANITIZED, reason="nearly all of its time is h5py's")


@pytest.fixture(autouse=True)
def scene(wisp):
    wisp.write("scene.yaml", SCENE)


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


@replayed
def test_every_state_of_a_run_that_outgrows_its_plan(wisp):
    """Planned for three frames, its index has 128 entries to a node, and splits."""
    out, truth = wisp.folder / "out.h5", truth_of(wisp, "--frames=135")
    calls, _ = watched(wisp, *RUN, "--frames=3", "-o", out)
    counts = [count_sound_records(state, truth) for state in replay(calls, out)]
    for frames, flags in (126, []), (131, ["--checkpoint-every=0"]), (135, []):
        before = out.read_bytes()
        calls, _ = watched(wisp, *RUN, "--frames", frames, *flags, "-o", out, "--resume")
        counts += [count_sound_records(state, truth) for state in replay(calls, out, before)]
    assert counts == sorted(counts)
    assert set(counts) >= {1, 4, *range(127, 133), 136}
    assert tallest_index(out) == 2


@replayed
@pytest.mark.parametrize(
    ("records", "entries", "batch", "levels"),
    [(70, 4, 1, 4), (70, 4, 7, 4), (140, 6, 1, 3)][: 2 + FULL],
)
def test_every_state_while_the_indices_grow_tall(wisp, records, entries, batch, levels):
    out, wisp.program = wisp.folder / "out.h5", BUILD / "tests/write_records"
    calls, _ = watched(wisp, out, records, entries, batch)
    truth = truth_of_records(records)
    counts = [count_sound_records(state, truth, lambda n: 64 * n) for state in replay(calls, out)]
    assert set(counts) == {0, *range(1, records, batch), records}
    assert tallest_index(out) >= levels


def test_every_state_of_catching_up_keeps_its_records_and_can_be_resumed(wisp):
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
    assert sorted(set(counts)) == [5, 6]


def sample(count, size):
    """The first calls, which make the file; the last, which close it; and some between."""
    chosen = np.random.default_rng(0).choice(count, 2 if SANITIZED else size, replace=False)
    return range(count) if FULL else [0, *chosen, count - 1]


def stop_and_resume(wisp, words, status, **order):
    out, truth = wisp.folder / "out.h5", wisp.folder / "truth.h5"
    for path in wisp.folder.glob("out.*"):
        path.unlink()
    calls, said = watched(wisp, *RUN, *words, "-o", out, status=status, **order)
    assert status < 0 or not list(wisp.folder.glob(".wisp-*"))
    if out.exists():
        assert count_sound_records(out, series_of(truth)) > 0
        assert list(replay(calls, out))
    wisp(*RUN, *words, "-o", out, "--resume")
    assert_same_run(out, truth)
    assert not list(wisp.folder.glob(".wisp-*"))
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
        assert said is None or said.endswith("No space left on device\n")


def test_a_checkpoint_takes_its_name_only_when_it_and_the_frames_are_synced(wisp):
    calls, _ = watched(wisp, *RUN, "--frames=2", "-o", "out.h5")
    frames, kept = ((wisp.folder / n).stat().st_ino for n in ("out.h5", "out.checkpoint.h5"))
    renamed = max(n for n, call in enumerate(calls) if call[:2] == (RENAME, kept))
    for own in (frames, kept):
        assert [kind for kind, inode, *_ in calls[:renamed] if inode == own][-1] == SYNC


def test_a_kill_while_a_file_is_overwritten_leaves_the_old_run_or_the_new(wisp):
    out, new = wisp.folder / "out.h5", ("--frames=2", "--set=emitters.0.rate=3")
    wisp(*RUN, *new, "-o", "truth.h5")
    wisp(*RUN, "--frames=4", "-o", out)
    old = {path: path.read_bytes() for path in wisp.folder.glob("out.*")}
    calls, _ = watched(wisp, *RUN, *new, "-o", out, "--overwrite")
    renames = [n for n, call in enumerate(calls) if call[0] == RENAME]
    for call in {*sample(len(calls), 4), *renames[:: 3 if SANITIZED else 1]}:
        for path, content in old.items():
            path.write_bytes(content)
        watched(wisp, *RUN, *new, "-o", out, "--overwrite", status=-9, kill=call)
        is_old = out.read_bytes() == old[out]
        has_begun = not is_old or (wisp.folder / "out.h5.wisp-new").exists()
        wisp(*RUN, *new, "-o", out, "--resume" if has_begun else "--overwrite")
        assert_same_run(out, wisp.folder / "truth.h5")
        assert not list(wisp.folder.glob("*wisp-*"))
