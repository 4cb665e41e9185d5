"""Runs `wisp demo` on a display of its own, and tells whether it keeps real time.

Needs a built wisp, and Xvfb. Prints a Markdown table.
"""

import argparse
import statistics

from common import BENCH, result_of

XVFB = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 800x720x24 -nolisten tcp"]


def measure(args: argparse.Namespace, scene: str) -> str:
    first = result_of(args.wisp, "run", scene, "--frames=1", "--json", "--quiet")
    frames = round(args.seconds / first["time"])
    command = [*XVFB, args.wisp, "demo", scene, f"--frames={frames}", "--json", "--quiet"]
    runs = [result_of(*command) for _ in range(args.rounds)]
    grids = ", ".join(sorted({"×".join(map(str, run["grid"])) for run in runs}))
    columns = []
    for key, digits in ("time", 2), ("pictures", 1):
        rates = [run[key] / run["watched_seconds"] for run in runs]
        columns.append(f"{statistics.median(rates):.{digits}f} ({min(rates):.{digits}f})")
    return f"| `{scene}` | {grids} | {' | '.join(columns)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wisp", default=BENCH.parent / "build/bin/wisp")
    parser.add_argument("--scenes", nargs="+", default=["plume", "paddle", "street", "jet"])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print("| scene | grids chosen | simulated s a second (worst) | pictures a second (worst) |")
    print("|---" * 4 + "|")
    for scene in args.scenes:
        print(measure(args, scene), flush=True)


if __name__ == "__main__":
    main()
