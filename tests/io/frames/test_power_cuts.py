"""A power cut keeps what was synced, and any part of what was not.

One run's calls are logged. For each stretch between two syncs of the frame file, all earlier calls
are made again, and then some pages of that stretch's writes, in any order."""

import itertools

import numpy as np
import pytest
from conftest import BUILD, FULL, SANITIZED
from exports import assert_same_run, count_sound_records
from watching import (
    PAGE,
    RENAME,
    RUN,
    SCENE,
    SYNC,
    TRUNCATE,
    WRITE,
    tallest_index,
    truth_of,
    truth_of_records,
    watched,
)

pytestmark = pytest.mark.skipif(SANITIZED, reason="nearly all of its time is h5py's")


@pytest.fixture(autouse=True)
def scene(wisp):
    wisp.write("scene.yaml", SCENE)


def pages_of(place, data):
    ends = [0, *range(PAGE - place % PAGE, len(data), PAGE), len(data)]
    return [(WRITE, place + a, data[a:b]) for a, b in itertools.pairwise(ends)]


def after(content, changes):
    content = bytearray(content)
    for kind, place, data in changes:
        content += bytes(max(place + len(data) - len(content), 0))
        content[place : None if kind == TRUNCATE else place + len(data)] = data
    return bytes(content)


def samples(changes, random, count):
    """Each of a few changes dropped alone, and then random subsets in random orders."""
    for dropped in range(len(changes) if len(changes) <= 3 else 0):
        yield changes[:dropped] + changes[dropped + 1 :]
    for _ in range(count if len(changes) > 1 else len(changes)):
        order = random.permutation(len(changes))
        yield [changes[n] for n in order[: random.integers(1, len(changes) + 1)]]


def power_cuts(calls, path, before=b"", count=2):
    """Yields a copy of the file in states that a power cut may leave."""
    copy, own = path.with_name("cut.h5"), path.stat().st_ino
    synced, unsynced, renamed = before, [], []
    random = np.random.default_rng(0)
    for kind, inode, place, data in [*calls, (SYNC, own, 0, b"")]:
        if kind == RENAME:
            renamed.append(inode)
        elif inode == own and kind != SYNC:
            unsynced += pages_of(place, data) if kind == WRITE else [(kind, place, b"")]
        elif inode == own:
            is_named = before or own in renamed
            for changes in samples(unsynced, random, count * (1 + 3 * FULL)) if is_named else []:
                copy.write_bytes(after(synced, changes))
                yield copy
            synced, unsynced = after(synced, unsynced), []
    assert synced == path.read_bytes()


@pytest.mark.parametrize(("records", "entries", "batch"), [(24, 4, 1), (90, 4, 11), (150, 140, 37)])
def test_no_record_is_lost_while_the_indices_split(wisp, records, entries, batch):
    """With 140 entries, a node spans two pages."""
    out, wisp.program = wisp.folder / "out.h5", BUILD / "tests/write_records"
    calls, _ = watched(wisp, out, records, entries, batch)
    truth, counts = truth_of_records(records), []
    for state in power_cuts(calls, out):
        counts.append(count_sound_records(state, truth, lambda n: 64 * n))
    assert counts == sorted(counts)
    assert counts[-1] == records
    assert tallest_index(out) > 1


@pytest.mark.parametrize("every", [1, 2])
def test_the_records_up_to_the_checkpoint_are_whole_and_the_run_goes_on(wisp, every):
    """With every=2, the resumed run replaces the record of frame 5."""
    out, run = wisp.folder / "out.h5", (*RUN, f"--set=output.every={every}")
    truth = truth_of(wisp, *run[len(RUN) :], "--frames=40")
    wisp(*run, "--frames=5", "-o", out)
    before, checkpoint = out.read_bytes(), (wisp.folder / "out.checkpoint.h5").read_bytes()
    calls, _ = watched(wisp, *run, "--frames=40", "-o", out, "--resume")
    up_to_checkpoint = {name: values[: 5 // every + 1] for name, values in truth.items()}
    cuts = 0
    for state in power_cuts(calls, out, before):
        assert count_sound_records(state, up_to_checkpoint, most=5 // every + 1) > 5 // every
        wisp.write("cut.checkpoint.h5", checkpoint)
        wisp(*run, "--frames=40", "-o", state, "--resume")
        assert_same_run(state, wisp.folder / "truth.h5")
        cuts += 1
    assert cuts > 20


def test_a_file_is_synced_before_it_is_named_and_its_folder_after(wisp):
    calls, _ = watched(wisp, *RUN, "--frames=2", "-o", "out.h5", "--vdb=f_%d.vdb")
    folder = wisp.folder.stat().st_ino
    renames = [n for n, call in enumerate(calls) if call[0] == RENAME]
    assert len(renames) >= 6
    for n in renames:
        assert [kind for kind, inode, *_ in calls[:n] if inode == calls[n][1]][-1] == SYNC
        assert (SYNC, folder) in [call[:2] for call in calls[n:]]
