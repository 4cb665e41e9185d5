"""Times wisp and its peers in turns, on the same cores, and writes the table and the plot of
docs/performance.md.

Needs a built wisp and matplotlib, and builds the first release in the build folder. A row whose
peer is not installed is skipped (Debian: blender, libhypre-dev, openmpi-bin, python3-scipy).
Results are kept by machine, so rows can be measured in separate invocations; all the rounds of a
row come from one.
"""

import argparse
import importlib.util
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from common import BENCH, result_of
from peers_figures import Result, Round, Row, Run, short
from peers_report import table_of, write_page
from peers_rows import Setup

ROOT = BENCH.parent
FIRST_RELEASE = "ac5bc87"

# A busy loop on one core. It prints a line once it runs, and exits if this script is killed.
SPINNER = """
import os, sys
os.sched_setaffinity(0, [int(sys.argv[1])])
print(flush=True)
while os.getppid() == int(sys.argv[2]):
    sum(range(100000))
"""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def busy_process(core: int) -> Iterator[None]:
    command = [sys.executable, "-c", SPINNER, str(core), str(os.getpid())]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                sys.exit("peers.py: the busy process did not start")
            yield
        finally:
            process.kill()


def perform(run: Run) -> Result:
    with ExitStack() as stack:
        for core in sorted(os.sched_getaffinity(0))[: run.busy]:
            stack.enter_context(busy_process(core))
        return result_of(*run.command)


def measure_round(rows: Sequence[Row]) -> Iterator[tuple[Row, Round]]:
    """Measures each row once, with its runs back to back. A row reuses the last run of the row
    before it, if it needs the same one."""
    latest: dict[Run, Result] = {}
    for row in rows:
        results = [latest.get(run) or perform(run) for run in row.runs]
        fresh = [pair for pair in zip(row.runs, results, strict=True) if pair[0] not in latest]
        latest = dict(fresh[-1:])
        yield row, results


def machine_of(setup: Setup) -> str:
    engines = result_of(setup.wisp, "engines", "--json")["engines"]
    cpu = next(engine for engine in engines if engine["engine"] == "cpu")
    found = re.match(r"(\w+);", cpu.get("libraries", ""))
    if not found:
        sys.exit(f"peers.py: wisp's CPU engine does not name its instruction set: {cpu}")
    vectors = found[1].upper().replace("AVX512", "AVX-512")
    shrunk = f", shrunk {setup.shrink} times" if setup.shrink > 1 else ""
    return f"{cpu['device']} with {vectors}, {setup.threads} threads{shrunk}"


def build_poisson(build: Path) -> None:
    """CMake runs first, in case hypre was installed since it last looked."""
    for words in [build], ["--build", build, "--target", "bench_poisson"]:
        subprocess.run(["cmake", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def build_first_release(folder: Path) -> None:
    """From git's history. A clone that lacks the commit builds nothing."""
    if not folder.exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", FIRST_RELEASE], capture_output=True)
        if archive.returncode:
            return
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    configure = ["-G", "Ninja", "-B", "build", "-DWISP_CUDA=OFF", "-DWISP_OPENCL=OFF"]
    for words in configure, ["--build", "build", "--target", "wisp"]:
        subprocess.run(["cmake", *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def parse_arguments() -> argparse.Namespace:
    names = [row.name for row in Setup(Path(), Path(), 1, 1).rows()]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="the build folder")
    add("--wisp", type=Path, help="the program; BUILD/bin/wisp by default")
    rows_help = f"any of {', '.join(names)}; with none, it only writes the page"
    add("--rows", nargs="*", choices=names, default=names, metavar="ROW", help=rows_help)
    add("--rounds", type=int, default=3)
    add("--threads", type=int, default=2, help="also the number of cores and of MPI ranks")
    add(
        "--shrink",
        type=int,
        choices=[1, 2, 4, 8],
        default=1,
        help="divides sizes and frames, for a quick trial",
    )
    add("--results", type=Path, help="BUILD/peers.json by default")
    add("--page", type=Path, help="docs/performance.md by default, or BUILD/peers.md if shrunk")
    args = parser.parse_args()
    args.wisp = (args.wisp or args.build / "bin/wisp").resolve()
    args.results = args.results or args.build / "peers.json"
    usual_page = args.build / "peers.md" if args.shrink > 1 else ROOT / "docs/performance.md"
    args.page = args.page or usual_page
    cores = len(os.sched_getaffinity(0))
    if args.rounds < 1 or not 1 <= args.threads <= cores:
        parser.error(f"it takes at least one round, and from 1 to {cores} threads")
    if not args.wisp.is_file():
        parser.error(f"there is no {args.wisp}; run scripts/build, or give --build")
    if not importlib.util.find_spec("matplotlib"):
        parser.error(f"{sys.executable} has no matplotlib (Debian: python3-matplotlib)")
    return args


def main() -> None:
    args = parse_arguments()
    setup = Setup(args.wisp, args.build.resolve(), args.threads, args.shrink)
    if any(name.startswith("poisson") for name in args.rows):
        build_poisson(setup.build)
    if any(name.startswith("release") for name in args.rows):
        build_first_release(setup.first_release)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    machine, rows = machine_of(setup), setup.rows()
    saved = json.loads(args.results.read_text()) if args.results.exists() else {}
    results = saved.setdefault(machine, {})
    args.results.parent.mkdir(parents=True, exist_ok=True)
    chosen = [row for row in rows if row.name in args.rows]
    for row in chosen:
        if row.lacks:
            note(f"skipping {row.name}: {row.lacks}")
    for number in range(args.rounds):
        for row, measured in measure_round([row for row in chosen if not row.lacks]):
            results[row.name] = [*(results[row.name] if number else []), measured]
            args.results.write_text(json.dumps(saved, indent=1))
            note(f"round {number + 1}, {row.name}: {short(row.figure(measured))}")
    print(table_of(rows, results))
    if not results:
        sys.exit(f"peers.py: {args.results} has nothing for {machine}, so the page is unchanged")
    write_page(args.page, machine, rows, results)
    note(f"wrote {args.page}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"peers.py: {failure}\n{failure.output or ''}")
