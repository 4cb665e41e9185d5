"""Times whole runs that export every frame, beside the same runs with no output.

The first table is the benchmark plume. The second has many frames or many probes on a grid of 16²,
so that it measures the overhead of the file's structure. Needs a built wisp. Prints Markdown.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from common import BENCH, result_of

SCALING = (2_000, 0), (20_000, 0), (10, 100), (10, 1_000), (5_000, 100), (5_000, 1_000)


def seconds_of(*command: object) -> float:
    started = time.perf_counter()
    result_of(*command)
    return time.perf_counter() - started


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def plume_row(args: argparse.Namespace, level: int, output: Path) -> str:
    scene = [BENCH / "benchmark-plume.yaml", f"--resolution={args.resolution}", "--json"]
    run = [args.wisp, "run", *scene, "--engine=cpu", "--quiet"]
    export = ["-o", output, "--overwrite", f"--compression={level}"]
    ratios = [seconds_of(*run, *export) / seconds_of(*run) for _ in range(args.rounds)]
    raw = result_of(args.wisp, "check", *scene)["disk_bytes"]
    size = output.stat().st_size
    return f"| {level} | {spread(ratios)} | {size / 2**20:.0f} | {size / raw:.3f} |"


def scaling_row(args: argparse.Namespace, frames: int, probes: int, output: Path) -> str:
    places = [{"at": [(n + 0.5) / probes, 0.5]} for n in range(probes)]
    scene = ["plume2d", "--resolution=16", f"--frames={frames}", f"--set=probes={places}", "--json"]
    run = [args.wisp, "run", *scene, "--engine=cpu", "--quiet"]
    plain = [seconds_of(*run) for _ in range(args.rounds)]
    exported = [seconds_of(*run, "-o", output, "--overwrite") for _ in range(args.rounds)]
    estimated = result_of(args.wisp, "check", *scene)["disk_bytes"]
    return (
        f"| {frames:,} | {probes:,} | {spread(plain)} | {spread(exported)} "
        f"| {output.stat().st_size / 2**20:.1f} | {estimated / 2**20:.1f} |"
    )


def print_head(*titles: str) -> None:
    print(f"| {' | '.join(titles)} |")
    print("|---" * len(titles) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--resolution", type=int, default=128)
    parser.add_argument("--levels", type=int, nargs="+", default=[1])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.h5")
        print_head("`--compression`", "the run, over one with no output", "file, MiB", "over raw")
        for level in args.levels:
            print(plume_row(args, level, output), flush=True)
        print()
        print_head("frames", "probes", "no output, s", "exported, s", "file, MiB", "`check`, MiB")
        for frames, probes in SCALING:
            print(scaling_row(args, frames, probes, output), flush=True)


if __name__ == "__main__":
    main()
