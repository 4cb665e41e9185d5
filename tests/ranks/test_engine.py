"""The engine's collective calls, through the program that check_ranks.c makes."""

import json
import math
import re

import pytest
from conftest import BUILD, CUDA, FULL, ROOT, SANITIZED
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = NEEDS_MPI

CPU = ["cpu_f32"] + ["cpu_f64"] * (not SANITIZED)


def check(wisp, variant, ranks, *words):
    wisp.program = BUILD / f"tests/ranks/ranks_{variant}"
    return on_ranks(wisp, ranks)(*words).stdout


@pytest.mark.parametrize("ranks", [2, 7, 12])
@pytest.mark.parametrize("variant", CPU)
def test_halos_hold_their_owners_values(wisp, variant, ranks):
    assert check(wisp, variant, ranks, "halos") == ""


@pytest.mark.skipif(not CUDA, reason="there is no CUDA toolkit")
def test_halos_go_through_pinned_memory_or_from_card_to_card(wisp):
    """The simulator faults if plain MPI is handed a card's address, or a copy is not pinned."""
    assert check(wisp, "cudasim_f32", 4, "halos") == ""
    assert int(check(wisp, "cudasim_f32", 4, "cuda-aware")) > 100


@pytest.mark.parametrize("variant", ["cpu_f32"] + ["cudasim_f32"] * bool(CUDA))
def test_a_failure_at_any_point_reaches_every_rank(wisp, variant):
    assert check(wisp, variant, 3, "failures") == ""


def table_after(heading):
    section = (ROOT / "docs/mpi.md").read_text().split(heading)[1]
    rows = re.search(r"(?:^\|.*\n)+", section, re.M)[0].splitlines()[2:]
    return [[cell.strip(" %") for cell in row.strip("|").split("|")] for row in rows]


def counts_in_the_manual():
    names = ["iterations", "exchanges", "messages", "bytes", "reductions"]
    return {
        (scene, int(ranks)): dict(zip(names, map(float, counts), strict=True))
        for scene, ranks, *counts in table_after("## What a step sends")
    }


@pytest.mark.skipif(SANITIZED, reason="the grids are too large for the sanitizers")
@pytest.mark.parametrize("ranks", [8, *[64] * FULL])
@pytest.mark.parametrize(
    ("scene", "path", "frames"),
    [("plume", "bench/benchmark-plume.yaml", 30), ("vortex", "validation/taylor-green-3d.yaml", 3)],
)
def test_the_manual_has_the_traffic_of_a_step(wisp, scene, path, frames, ranks):
    text = re.sub(r"resolution: \d+", "resolution: 128", (ROOT / path).read_text())
    text = re.sub(r"frames: \d+", f"frames: {frames}", text)
    counted = json.loads(check(wisp, "cpu_f32", ranks, "traffic", text))
    counted["bytes"] /= 1e6
    assert counts_in_the_manual()[scene, ranks] == pytest.approx(counted, rel=0.05)


def test_the_manuals_model_follows_from_its_counts():
    for grid, cards, link, *stated in table_after("## A model of the efficiency"):
        n, counts = int(grid.rstrip("³")), counts_in_the_manual()["plume", int(cards)]
        work = n**3 / int(cards) * 470 / 1.8e12
        waits = counts["exchanges"] + 4 * counts["iterations"] * math.log2(n / 128)
        latency = 40e-6 * (waits + counts["reductions"])
        transfer = counts["bytes"] * 1e6 * (n / 128) ** 2 / (float(link) * 1e9)
        model = [work / (work + latency + transfer), work / (max(work, transfer) + latency)]
        assert [int(percent) for percent in stated] == [round(100 * share) for share in model]
