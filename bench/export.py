"""Times whole runs of the benchmark plume that export its density at every frame, and that do not.

Needs a built wisp. Prints a Markdown table.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from common import BENCH, result_of


def seconds_of(*command: object) -> float:
    started = time.perf_counter()
    result_of(*command)
    return time.perf_counter() - started


def compare(args: argparse.Namespace, level: int, output: Path) -> str:
    scene = [BENCH / "benchmark-plume.yaml", f"--resolution={args.resolution}", "--json"]
    run = [args.wisp, "run", *scene, "--engine=cpu", "--quiet"]
    export = ["-o", output, "--overwrite", f"--compression={level}"]
    ratios = [seconds_of(*run, *export) / seconds_of(*run) for _ in range(args.rounds)]
    raw = result_of(args.wisp, "check", *scene)["disk_bytes"]
    return (
        f"| {level} | {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) "
        f"| {output.stat().st_size / 2**20:.0f} | {output.stat().st_size / raw:.3f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--resolution", type=int, default=128)
    parser.add_argument("--levels", type=int, nargs="+", default=[1])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print("| `--compression` | the run, over one with no output (range) | file, MiB | over raw |")
    print("|---" * 4 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for level in args.levels:
            print(compare(args, level, Path(folder, "plume.h5")), flush=True)


if __name__ == "__main__":
    main()
