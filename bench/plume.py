"""Times the benchmark plume in wisp and in Mantaflow, in turns and on the same number of threads.

Needs Blender on the PATH (Debian: blender) and a built wisp. Prints a Markdown table.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent


def result_of(*command: object) -> dict[str, Any]:
    """The JSON object that a command prints on a line of its own."""
    # Blender takes its modules from the first Python on the PATH, which must be the system's.
    env = {**os.environ, "PATH": os.defpath}
    output = subprocess.check_output([str(word) for word in command], text=True, env=env)
    return dict(json.loads(next(line for line in output.splitlines() if line.startswith("{"))))


def time_wisp(args: argparse.Namespace, resolution: int) -> dict[str, Any]:
    flags = f"--resolution={resolution} --threads={args.threads} --engine=cpu --json --quiet"
    return result_of(args.wisp, "run", BENCH / "benchmark-plume.yaml", *flags.split())


def time_mantaflow(args: argparse.Namespace, resolution: int) -> dict[str, Any]:
    flags = f"-b --factory-startup -t {args.threads} --python-exit-code 1 --python".split()
    script = [BENCH / "manta_plume.py", "--", "--resolution", resolution]
    return result_of(shutil.which("blender"), *flags, *script)


def compare(args: argparse.Namespace, resolution: int) -> str:
    rounds = [
        (time_wisp(args, resolution), time_mantaflow(args, resolution)) for _ in range(args.rounds)
    ]
    ours, theirs = ([pair[side]["ms_per_step"] for pair in rounds] for side in (0, 1))
    ratios = [slow / fast for fast, slow in zip(ours, theirs, strict=True)]
    return (
        f"| {resolution}³ | {statistics.median(ours):.3g} | {statistics.median(theirs):.4g} "
        f"| {statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) "
        f"| {rounds[0][0]['pressure_iterations']:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--resolutions", type=int, nargs="+", default=[64, 128])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not shutil.which("blender"):
        sys.exit("plume.py: Mantaflow is part of Blender, which is not on the PATH")
    print("| grid | wisp, ms a step | Mantaflow | ratio (range) | wisp's pressure iterations |")
    print("|---|---|---|---|---|")
    for resolution in args.resolutions:
        print(compare(args, resolution), flush=True)


if __name__ == "__main__":
    main()
