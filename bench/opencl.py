"""Times the OpenCL engine and the CPU engine in turns, and a warm start of OpenCL.

Needs a built wisp and an OpenCL device, such as PoCL. Prints a Markdown table.
"""

import argparse
import statistics
import time
from collections.abc import Sequence

from common import BENCH, result_of

PLUME = "run", BENCH / "benchmark-plume.yaml"

# For each task: its command, the JSON key of its time, and the factor that makes that milliseconds.
TASKS: dict[str, tuple[tuple[object, ...], str, float]] = {
    "a step of the plume, 64³": ((*PLUME, "--resolution=64", "--frames=30"), "ms_per_step", 1),
    "the same, 128³": ((*PLUME, "--resolution=128", "--frames=8"), "ms_per_step", 1),
    "a step of `jet`, 128×64×64": (("run", "jet", "--frames=8"), "ms_per_step", 1),
    "100 rounds of power iteration, N = 4096": (
        ("power", "--random=4096", "--iterations=100"),
        "seconds",
        1e3,
    ),
}


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    def run(engine: str, words: Sequence[object], key: str) -> float:
        return float(result_of(args.wisp, *words, f"--engine={engine}", "--json", "--quiet")[key])

    def start() -> float:
        started = time.perf_counter()
        run("opencl", (*PLUME, "--resolution=64", "--frames=1"), "steps")
        return time.perf_counter() - started

    print("| task | OpenCL, ms | CPU, ms | ratio (range) |\n" + "|---" * 4 + "|")
    for title, (words, key, unit) in TASKS.items():
        run("opencl", words, key)  # compiles its kernels
        pairs = [(run("opencl", words, key), run("cpu", words, key)) for _ in range(args.rounds)]
        times = " | ".join(f"{unit * statistics.median(t):,.1f}" for t in zip(*pairs, strict=True))
        print(f"| {title} | {times} | {spread([a / b for a, b in pairs])} |", flush=True)
    print(f"\nA warm start and one step take {spread([start() for _ in range(args.rounds)])} s.")


if __name__ == "__main__":
    main()
