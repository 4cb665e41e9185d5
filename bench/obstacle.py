"""Times the benchmark plume with a fixed sphere in its way, and without, in turns.

Needs a built wisp. Prints a Markdown table.
"""

import argparse
import statistics

from plume import BENCH, result_of

SPHERE = "obstacles=[{sphere: {center: [0.5, 0.5, 0.5], radius: 0.15}}]"


def compare(args: argparse.Namespace, resolution: int) -> str:
    flags = f"--resolution={resolution} --engine=cpu --json --quiet".split()
    command = [args.wisp, "run", BENCH / "benchmark-plume.yaml", *flags]
    rounds = [
        (result_of(*command), result_of(*command, "--set", SPHERE)) for _ in range(args.rounds)
    ]
    ratios = [sphere["ms_per_step"] / plain["ms_per_step"] for plain, sphere in rounds]
    plain, sphere = (run["pressure_iterations"] for run in rounds[0])
    return (
        f"| {resolution}³ | {statistics.median(ratios):.2f} "
        f"({min(ratios):.2f} to {max(ratios):.2f}) | {plain:.1f} | {sphere:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--resolutions", type=int, nargs="+", default=[64, 128])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print("| grid | a step, over the plain one (range) | iterations without | with |")
    print("|---" * 4 + "|")
    for resolution in args.resolutions:
        print(compare(args, resolution), flush=True)


if __name__ == "__main__":
    main()
