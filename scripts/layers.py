"""Checks that a layer includes only those below it, and that the algorithms name no engine.

Usage: layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PLAIN_DATA = (
    "physics/scene",
    "physics/diagnostics/budget_terms.h",
    "physics/diagnostics/measures.h",
)
PICTURES = ("app/chart/module.h", "app/picture/", "render/volume/colormap.h")

# The project's headers that each layer may include, besides its own and those of base/. A file
# belongs to the layer with the longest name that its path starts with.
MAY_INCLUDE = {
    "base": (),
    "engine": (),
    "solvers": ("engine/",),
    "physics": ("engine/", "solvers/"),
    "physics/mesh": (),
    "io": (*PLAIN_DATA, "physics/mesh/"),
    "render": PLAIN_DATA,
    "app/selftest": ("engine/", "solvers/", "physics/"),
    "app/api": ("engine/", "solvers/", "physics/", "io/", "app/selftest/", *PICTURES),
    "app/program": ("engine/",),
    "app/picture": ("app/api/wisp.h", "render/"),
    "app/chart": (),
    "app/cli": ("app/api/wisp.h", "app/picture/", "render/"),
    "examples": ("engine/", "solvers/"),
}

ALGORITHMS = ("solvers", "physics")
STANDARD_C = re.compile(r"(float|limits|math|complex|string|std(arg|bool|def|int|lib))\.h")
ENGINE_PRIVATE = re.compile(r"engine/((?!runtime/)\w+/|runtime/compiler\.h|binding\.h|dialect)")
ENGINE_NAME = re.compile(
    r"(?i:cpu|gpu|cuda|opencl|openmp|nvcc|cublas|cusolver|cusparse|cufft|cblas|lapacke|fftw)"
    r"|\bomp(\b|_)|WISP_ENGINE|WISP_DIALECT|__(device|global|kernel)"
)


def layer_of(path: Path) -> str:
    return max((name for name in MAY_INCLUDE if path.is_relative_to(name)), key=len, default="")


def include_fault(path: Path, header: str, system: bool) -> str | None:
    folder = layer_of(path)
    is_shared = path.parts[0] in ALGORITHMS or str(path.parent) in ("engine", "app/selftest")
    if system:
        vendor = is_shared and not STANDARD_C.fullmatch(header)
        return f"<{header}> belongs in an engine's own folder" if vendor else None
    allowed = header.startswith((f"{folder}/", "base/", *MAY_INCLUDE[folder]))
    allowed |= folder == "examples" and "/" not in header  # so that a copy builds anywhere
    is_engine = folder == "engine" or (folder == "examples" and path.parent.match("*_engine"))
    if not allowed or ".." in header or (not is_engine and ENGINE_PRIVATE.match(header)):
        return f"{folder}/ may not include {header}"
    return None


def faults(root: Path, path: Path) -> Iterator[str]:
    if not layer_of(path):
        yield f"{path}: its folder is in no layer; add it to MAY_INCLUDE"
        return
    for number, line in enumerate((root / path).read_text().splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
        if include and (fault := include_fault(path, include[2], include[1] == "<")):
            yield f"{path}:{number}: {fault}"
        if path.parts[0] in ALGORITHMS and (name := ENGINE_NAME.search(line)):
            yield f"{path}:{number}: '{name[0]}' names an engine"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    tops = {Path(layer).parts[0] for layer in MAY_INCLUDE}
    files = (path for top in tops for path in (root / top).rglob("*"))
    sources = [path for path in files if path.suffix in (".c", ".h", ".cuh", ".cl")]
    found = [fault for path in sorted(sources) for fault in faults(root, path.relative_to(root))]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
