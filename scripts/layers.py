"""Checks that includes point one way, and that the algorithms name no engine.

Usage: layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PLAIN_DATA = ("physics/scene.h", "physics/kinds.h")

# What each folder may include of the project, beside itself and base/.
MAY_INCLUDE = {
    "base": (),
    "geometry": (),
    "engine": (),
    "solvers": ("engine/",),
    "physics": ("geometry/", "engine/", "solvers/"),
    "selftest": ("engine/", "solvers/", "physics/"),
    "io": (*PLAIN_DATA, "geometry/"),
    "render": PLAIN_DATA,
    "api": ("geometry/", "engine/", "solvers/", "physics/", "selftest/", "io/"),
    "cli": ("api/wisp.h", "render/"),
    "examples": ("engine/", "solvers/"),
}

ALGORITHMS = ("solvers", "physics")
STANDARD_C = re.compile(r"(float|limits|math|complex|string|std(arg|bool|def|int|lib))\.h")
ENGINE_PRIVATE = re.compile(r"engine/(\w+/|binding\.h|dialect)")
ENGINE_NAME = re.compile(
    r"(?i:cpu|gpu|cuda|opencl|openmp|nvcc|cublas|cusolver|cusparse|cufft|cblas|lapacke|fftw)"
    r"|\bomp(\b|_)|WISP_ENGINE|WISP_DIALECT|__(device|global|kernel)"
)


def include_fault(path: Path, header: str, system: bool) -> str | None:
    folder = path.parts[0]
    is_shared = folder in (*ALGORITHMS, "selftest") or path.parent == Path("engine")
    if system:
        vendor = is_shared and not STANDARD_C.fullmatch(header)
        return f"<{header}> belongs in an engine's own folder" if vendor else None
    allowed = header.startswith((f"{folder}/", "base/", *MAY_INCLUDE[folder]))
    allowed |= folder == "examples" and "/" not in header  # so that a copy builds anywhere
    if not allowed or ".." in header or (folder != "engine" and ENGINE_PRIVATE.match(header)):
        return f"{folder}/ may not include {header}"
    return None


def faults(root: Path, path: Path) -> Iterator[str]:
    for number, line in enumerate((root / path).read_text().splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
        if include and (fault := include_fault(path, include[2], include[1] == "<")):
            yield f"{path}:{number}: {fault}"
        if path.parts[0] in ALGORITHMS and (name := ENGINE_NAME.search(line)):
            yield f"{path}:{number}: '{name[0]}' names an engine"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sources = [path for folder in MAY_INCLUDE for path in (root / folder).rglob("*.[ch]*")]
    found = [fault for path in sorted(sources) for fault in faults(root, path.relative_to(root))]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
