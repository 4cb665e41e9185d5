"""Runs the validation cases, prints their table and draws their plots.

Each case runs as its scene is written, and again with MacCormack's advection at its long steps.
Exits with 1 if a figure of the first is outside its accepted range. Needs a built wisp, h5py,
SciPy and matplotlib. Flags that it does not know are passed on to wisp.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cases
import engineering
import matplotlib.figure
from cases import Figure, Outcome, Runner

ROOT = Path(__file__).resolve().parents[1]
CASES: dict[str, Callable[[Runner], Outcome]] = {**cases.CASES, **engineering.CASES}
MACCORMACK: dict[str, object] = {"solver.advection": "maccormack"}


def draw(outcome: Outcome, path: Path) -> None:
    picture = matplotlib.figure.Figure(figsize=(5.6, 3.6), layout="constrained")
    axes = picture.subplots()
    for label, (x, y) in outcome.curves.items():
        axes.plot(x, y, label=label)
    for (label, (x, y)), mark in zip(outcome.marks.items(), "os^v", strict=False):
        axes.plot(x, y, mark, color="black", fillstyle="none", markersize=4, label=label)
    scale = "log" if outcome.is_log else "linear"
    axes.set(xlabel=outcome.axes[0], ylabel=outcome.axes[1], xscale=scale, yscale=scale)
    axes.legend(fontsize="x-small", ncols=2)
    picture.savefig(path, dpi=90)


def cell(figure: Figure) -> str:
    return f"{figure.value:.4g}" + ("" if figure.passes else " (outside)")


def row(figure: Figure, fast: Figure) -> str:
    wanted = f"{figure.low:.4g} to {figure.high:.4g}".replace("to inf", "or more")
    return f"| {figure.name} | {wanted} | {cell(figure)} | {cell(fast)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--wisp", type=Path, default=ROOT / "build/bin/wisp")
    parser.add_argument("--plots", type=Path, default=ROOT / "docs/validation")
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    args, flags = parser.parse_known_args()
    args.plots.mkdir(exist_ok=True)
    print("| case | accepted range | wisp | with `maccormack` |\n|---|---|---|---|")
    figures = []
    for name in args.only:
        with tempfile.TemporaryDirectory() as folder:
            outcome = CASES[name](Runner([args.wisp, "--quiet", *flags], Path(folder)))
            fast = CASES[name](Runner([args.wisp, "--quiet", *flags], Path(folder), MACCORMACK))
        draw(outcome, args.plots / f"{name}.png")
        print(*map(row, outcome.figures, fast.figures), sep="\n", flush=True)
        figures += outcome.figures
    return 0 if all(figure.passes for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
