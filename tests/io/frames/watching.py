"""Runs a program while logging each call that changes a file, or injecting a kill or a failure."""

import struct

import numpy as np
from conftest import BUILD
from exports import series_of

WRITE, TRUNCATE, SYNC, RENAME, STOPPED = range(5)
PAGE = 4096
SCENE = """
domain: {size: [1, 1.5], resolution: 6}
fluid: {buoyancy: {density: 1}}
emitters: [{box: {min: [0.2, 0.1], max: [0.6, 0.5]}, rate: 1}]
"""
RUN = ("run", "scene.yaml", "--engine=cpu", "--threads=1")


def watched(wisp, *words, status=0, **orders):
    """Returns the logged calls and stderr, which is None if the run ended before the fault."""
    log, plain = wisp.folder / "log", wisp.env
    log.write_bytes(b"")
    wisp.env = plain | {f"WRITES_{name.upper()}": str(value) for name, value in orders.items()}
    wisp.env |= {"LD_PRELOAD": str(BUILD / "tests/libwatch_writes.so"), "WRITES_LOG": str(log)}
    wisp.env["ASAN_OPTIONS"] = "verify_asan_link_order=0:detect_leaks=0"
    process = wisp.start(*words)
    said = process.communicate(timeout=280)[1]
    wisp.env = plain
    data, calls, at = log.read_bytes(), [], 0
    while at < len(data):
        kind, inode, place, length = struct.unpack_from("4q", data, at)
        calls.append((kind, inode, place, data[at + 32 : at + 32 + length]))
        at += 32 + length
    # Commits go by the clock, so a run may make fewer calls than the one before it.
    is_too_late = orders and all(call[0] != STOPPED for call in calls)
    assert process.returncode == (0 if is_too_late else status), said
    return [call for call in calls if call[0] != STOPPED], None if is_too_late else said


def tallest_index(path):
    """The most levels that a chunk index has; a node starts with TREE, its kind and its height."""
    return 1 + max(node[0] for node in path.read_bytes().split(b"TREE\x01")[1:])


def truth_of(wisp, *words):
    wisp(*RUN, *words, "-o", "truth.h5")
    return series_of(wisp.folder / "truth.h5")


def truth_of_records(records):
    """What write_records writes."""
    return {
        "VTKHDF/CellData/density": np.add.outer(100 * np.arange(records), range(6)).astype("f4"),
        "VTKHDF/Steps/Values": np.arange(records, dtype=float),
        "diagnostics/smoke": np.arange(64 * records, dtype=float),
    }
