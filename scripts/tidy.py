"""Runs clang-tidy once on each C and C++ source of a build, whatever variants it is part of.

Usage: tidy.py BUILD [--full]

Unless --full is given, it reads the unoptimised code and follows a third as many paths.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Unoptimised, a kernel has one body to analyse, and not one for each tag and vector width.
QUICK_FLAGS = ["-O0", "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]


def one_command_each(build: Path) -> dict[str, dict[str, str]]:
    """Picks one compile command for each source: that of cpu-f32, or else the first."""
    commands = json.loads((build / "compile_commands.json").read_text())
    chosen: dict[str, dict[str, str]] = {}
    for entry in sorted(commands, key=lambda entry: "cpu_f32" not in entry["command"]):
        source = Path(entry["file"])
        if source.suffix in (".c", ".cpp") and not source.is_relative_to(build):
            chosen.setdefault(entry["file"], entry)
    return chosen


def is_clean(database: str, source: str, flags: list[str]) -> bool:
    extra = [f"--extra-arg={flag}" for flag in flags]
    command = ["clang-tidy", "--quiet", *extra, "-p", database, source]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    commands = one_command_each(Path(sys.argv[1]).resolve())
    flags = [] if sys.argv[2:] == ["--full"] else QUICK_FLAGS
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        results = list(pool.map(lambda source: is_clean(database, source, flags), commands))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
