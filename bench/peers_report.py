"""The table and the plot that peers.py writes."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from peers_figures import Round, Row, short

BEGIN, END = "<!-- bench/peers.py writes from here -->", "<!-- to here -->"
MET, MISSED = "#2a7ab0", "#d1600f"

Results = Mapping[str, Sequence[Round]]


@dataclass(frozen=True)
class Spread:
    median: float
    low: float
    high: float


def spread_of(row: Row, rounds: Sequence[Round]) -> Spread:
    figures = [row.figure(results) for results in rounds]
    return Spread(statistics.median(figures), min(figures), max(figures))


def has_bound(row: Row) -> bool:
    return bool(row.least or row.most)


def margin(row: Row, figure: float) -> float:
    """How many times better than its target a figure is."""
    if row.least:
        return figure / row.least
    assert row.most
    return row.most / figure


def target_of(row: Row) -> str:
    return f"≥ {row.least:g}" if row.least else f"≤ {row.most:g}" if row.most else row.ideal


def line_of(row: Row, rounds: Sequence[Round]) -> str:
    if not rounds:
        return f"| {row.title} | not measured | {target_of(row)} | 0 | {row.lacks} |"
    s = spread_of(row, rounds)
    missed = ", missed" if has_bound(row) and margin(row, s.median) < 1 else ""
    return (
        f"| {row.title} | **{short(s.median)}** ({short(s.low)} to {short(s.high)}) "
        f"| {target_of(row)}{missed} | {len(rounds)} | {row.detail(rounds)} |"
    )


def table_of(rows: Sequence[Row], results: Results) -> str:
    head = ["| figure | median (range) | target | rounds | from |", "|---" * 5 + "|"]
    return "\n".join(head + [line_of(row, results.get(row.name, [])) for row in rows])


def plot(path: Path, machine: str, rows: Sequence[Row], results: Results) -> None:
    """Plots each figure relative to its target, with better to the right."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8.5, 1.2 + 0.32 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels, reach = [], 2.0
    for y, row in enumerate(rows):
        s = spread_of(row, results[row.name])
        middle, *ends = (margin(row, value) for value in (s.median, s.low, s.high))
        color = MET if middle >= 1 else MISSED
        axes.plot(ends, [y, y], color=color, linewidth=2)
        axes.plot(middle, y, "o", color=color)
        labels.append(f"{short(s.median)}  ({target_of(row)})")
        reach = max(reach, *ends, 1 / min(ends))
    axes.axvline(1, color="0.3", linewidth=1, zorder=1)
    axes.set_xscale("log")
    ticks = [2.0**n for n in range(-8, 9)] if reach > 3 else [0.5, 0.7, 1, 1.4, 2]
    axes.set_xticks(ticks, [f"{t:g}" if t >= 0.5 else f"1/{1 / t:g}" for t in ticks])
    axes.minorticks_off()
    axes.set(xlim=(1 / reach / 1.15, reach * 1.15), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("times better than the target: median and range")
    axes.set_yticks(range(len(rows)), [row.title for row in rows])
    axes.secondary_yaxis("right").set_ticks(range(len(rows)), labels)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    figure.suptitle(machine, fontsize=10)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "wisp"}):
        figure.savefig(path, metadata={"Date": None})


def write_page(page: Path, machine: str, rows: Sequence[Row], results: Results) -> None:
    """Replaces what lies between the markers, which go at the end if the page has none."""
    text = page.read_text() if page.exists() else ""
    if BEGIN not in text and END not in text:
        text += f"\n{BEGIN}\n{END}\n"
    before, _, rest = text.partition(BEGIN)
    _, found, after = rest.partition(END)
    if not found:
        raise SystemExit(f"{page}: it needs '{BEGIN}' and then '{END}', or neither")
    parts = [f"Measured on {machine}.", table_of(rows, results)]
    if drawn := [row for row in rows if has_bound(row) and row.name in results]:
        picture = page.with_suffix(".svg")
        plot(picture, machine, drawn, results)
        parts.append(f"![Each figure against its target]({picture.name})")
    page.write_text(before + "\n\n".join([BEGIN, *parts, END]) + after)
