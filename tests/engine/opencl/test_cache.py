"""Compiled programs are kept, and a cache that is damaged or cannot be written does no harm."""

import os

import pytest
from conftest import BUILD, OPENCL

pytestmark = pytest.mark.skipif(not OPENCL, reason="this build has no OpenCL engine")


@pytest.fixture
def solve(wisp, opencl):
    """Solves a small system, and gives how many programs that compiled from source."""
    log = wisp.folder / "log"
    wisp.write("a.txt", "4 1\n1 3\n")
    wisp.write("b.txt", "6\n7\n")
    wisp.env |= {"LD_PRELOAD": str(BUILD / "tests/libdisguise.so"), "CALL_LOG": str(log)}
    wisp.env["XDG_CACHE_HOME"] = str(wisp.folder / "a cache")

    def run(*flags):
        log.write_text("")
        words = ["a.txt", "b.txt", "-o", "x.txt", "--overwrite", "--engine=opencl", "--quiet"]
        assert wisp("solve", *words, "--method=cg", *flags).stderr == ""
        x = [float(word) for word in (wisp.folder / "x.txt").read_text().split()]
        assert x == pytest.approx([1, 2], rel=1e-5)
        return len(log.read_text().split())

    return run


def kept(wisp):
    return sorted((wisp.folder / "a cache/wisp/opencl").iterdir())


def test_a_program_is_compiled_once_for_each_source_and_driver(wisp, solve):
    cold = solve()
    own = len(kept(wisp))
    assert own > 0
    assert solve() == cold - own  # CLBlast keeps none of its own
    solve("--precision=f32")
    both = len(kept(wisp))
    assert both > own
    wisp.env["DISGUISE"] = "new-driver"
    assert solve() == cold
    assert len(kept(wisp)) == both + own


def test_the_files_that_were_used_longest_ago_go_beyond_256_mib(wisp, solve):
    solve()
    used = kept(wisp)
    newer, older, other = (used[0].with_name(name) for name in ("1" * 16, "2" * 16, "notes"))
    for file in newer, older, other:
        file.touch()
        os.truncate(file, 150 << 20)
    for time, file in enumerate([*used, other, older, newer]):
        os.utime(file, (time, time))
    solve()
    solve("--precision=f32")
    assert set(kept(wisp)) > {*used, newer, other}
    assert not older.exists()


DAMAGES = {
    "empty": lambda whole, other: b"",
    "cut": lambda whole, other: whole[: len(whole) // 2],
    "flipped": lambda whole, other: whole[:99] + bytes([whole[99] ^ 1]) + whole[100:],
    "swapped": lambda whole, other: other,
}


def test_damaged_files_are_made_again(wisp, solve):
    cold = solve()
    files = kept(wisp)
    contents = [file.read_bytes() for file in files]
    for damage in DAMAGES.values():
        for n, file in enumerate(files):
            file.write_bytes(damage(contents[n], contents[n - 1]))
        assert solve() == cold
    assert solve() == cold - len(files)


def test_what_is_no_file_is_left_alone(wisp, solve):
    cold = solve()
    for n, file in enumerate(kept(wisp)):
        file.unlink()
        (os.mkfifo if n % 2 else os.mkdir)(file)
    assert solve() == cold


@pytest.mark.parametrize("place", ["a.txt/below", "nowhere"])
def test_it_runs_with_no_place_for_a_cache(wisp, solve, place):
    wisp.env["XDG_CACHE_HOME"] = "relative" if place == "nowhere" else str(wisp.folder / place)
    wisp.env.pop("HOME", None)
    assert solve() == solve() > 0
    assert not (wisp.folder / "relative").exists()
