"""A scene past a limit is refused before it takes much memory or time."""

import resource
import struct

import pytest
from conftest import SANITIZED

MIB = 1 << 20
SOUND = "domain: {resolution: 4}\n"


def capped():
    seconds = 20 if SANITIZED else 2
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (400 * MIB, 400 * MIB))


def check(wisp, text, status):
    wisp.env.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # each thread reserves memory
    name = wisp.write("s.yaml", text)
    return wisp("check", name, "--engine=cpu", status=status, preexec_fn=capped).stderr


def doubling(first, step):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {step.replace('*', f'*a{n}')}\n" for n in range(30)
    )


def fields(count):
    """A scene of so many nodes, keys included."""
    return SOUND + "output: {fields: [&d density" + ", *d" * (count - 10) + "]}"


def formula(length):
    return SOUND + "initial: {density: " + "x".ljust(length - 2) + "+1}"


PAST = {
    "long": (SOUND.ljust(4 * MIB + 1), "at most 4 MiB"),
    "deep lists": ("domain: " + "[" * (4 * MIB - 8), "32 deep"),
    "deep sections": ("".join(" " * n + "a:\n" for n in range(2000)), "32 deep"),
    "deep by aliases": (doubling("[[[[1]]]]", "[*]"), "32 deep"),
    "many nodes": (fields(100_001), "100,000 nodes"),
    "many anchors": ("".join(f"- &a{n} 1\n" for n in range(200_000)), "100,000 nodes"),
    "doubling aliases": (doubling("[1]", "[*, *]"), "100,000 nodes"),
    "doubling merges": (doubling("{a: 1}", "{<<: *, b: *, c: *}"), "100,000 nodes"),
    "a long text, often": (f"[&a {'x' * MIB}{', *a' * 90_000}]", "4 MiB, with its aliases"),
    "many directives": ("".join(f"%TAG !{n}! a\n" for n in range(200_000)) + "---", "no YAML tags"),
    "many strays": ("".join(f"key{n}: 1\n" for n in range(49_000)), "and at least"),
    "formula": (formula(4097), "4,096 characters"),
    "huge formula": (formula(4 * MIB - 100), "4,096 characters"),
    "mesh": (SOUND + "obstacles: [mesh: a.stl]", "the most is 20000000"),
    "cells": ("domain: {resolution: 1291}", "1291×1291×1291 cells"),
    "cells past 64 bits": ("domain: {resolution: 1e9}\nemitters: [sdf: x + 1]", "cells"),
    "particles": (SOUND + "particles: {count: 1e9}", "free"),
}


@pytest.mark.parametrize("case", PAST)
def test_past_a_limit(wisp, case):
    if case == "particles" and SANITIZED:
        pytest.skip("without the cap on memory they may fit")
    wisp.write("a.stl", bytes(80) + struct.pack("<I", 20_000_001))
    text, cause = PAST[case]
    assert cause in check(wisp, text, status=2)


WITHIN = {
    "long": SOUND.ljust(4 * MIB),
    "many nodes": fields(100_000),
    "many names": SOUND + "probes: [&p {at: [0, 0, 0]}" + ", *p" * 16_000 + "]",
    "formula": formula(4096),
}


@pytest.mark.parametrize("case", WITHIN)
def test_at_a_limit(wisp, case):
    assert check(wisp, WITHIN[case], status=0) == ""
