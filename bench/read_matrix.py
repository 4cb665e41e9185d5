"""Times the reading of a Matrix Market file into CSR, in wisp and in SciPy, with the peak memory.

Needs SciPy, and wisp built with its tests. Prints a Markdown table. SciPy's time leaves out
starting Python and importing, and its memory what those take; wisp's are of a whole process.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PER_ROW = 10
IMPORTS = "import sys, time, scipy.io, scipy.sparse"
MMREAD = f"""{IMPORTS}
start = time.perf_counter()
A = scipy.io.mmread(sys.argv[1]).tocsr()
print(*A.shape, A.nnz, time.perf_counter() - start)
"""


def write_matrix(path: Path, entries: int) -> None:
    """Random places in random order, which is the slowest to sort, and values of 17 digits."""
    rng, n = random.Random(1), entries // PER_ROW
    with path.open("w") as file:
        file.write(f"%%MatrixMarket matrix coordinate real general\n{n} {n} {entries}\n")
        for _ in range(entries):
            file.write(f"{rng.randint(1, n)} {rng.randint(1, n)} {rng.uniform(-1, 1):.16e}\n")


def measure(*command: str | Path) -> tuple[list[str], float, float]:
    """The words that a command prints, its seconds, and its peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        words = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return words, time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(args: argparse.Namespace, path: Path, entries: int) -> str:
    write_matrix(path, entries)
    *_, imports = measure(sys.executable, "-c", IMPORTS)
    ours, theirs = [], []
    for _ in range(args.rounds):
        our_words, seconds, memory = measure(args.converter, path)
        ours.append((seconds, memory))
        their_words, _, memory = measure(sys.executable, "-c", MMREAD, path)
        theirs.append((float(their_words[3]), memory - imports))
        if our_words[:3] != their_words[:3]:
            sys.exit(f"the readers disagree: {our_words} and {their_words}")
    (fast, small), (slow, large) = min(ours), min(theirs)
    return (
        f"| {entries:,} | {path.stat().st_size / 2**20:.0f} | {fast:.2f} | {small:.0f} "
        f"| {slow:.2f} | {large:.0f} | {slow / fast:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--converter", type=Path, default=ROOT / "build/tests/convert_matrix")
    parser.add_argument("--entries", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--rounds", type=int, default=3, help="the fastest one counts")
    args = parser.parse_args()
    (version,), *_ = measure(sys.executable, "-c", "import scipy; print(scipy.__version__)")
    print(f"| entries | file, MiB | wisp, s | MiB | SciPy {version}, s | MiB | times as fast |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for entries in args.entries:
            print(compare(args, Path(folder, "matrix.mtx"), entries), flush=True)


if __name__ == "__main__":
    main()
