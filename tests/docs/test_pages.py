"""The code blocks of each page of the manual, in order and in one folder, on an installed wisp.

| block | is |
| sh | run by bash, unless it follows <!-- not run: REASON --> |
| python | run; those of opening.md are tests/io/frames/test_opening.py's |
| yaml | saved if its first line names a file, and checked as a scene |
| c, cmake | made of paragraphs from files that the build or a test compiles |
"""

import os
import re
import shutil
import sys

import numpy as np
import pytest
import yaml
from conftest import BUILD, ROOT, Wisp
from scipy.io import mmwrite

sys.path.insert(0, str(ROOT / "tests/install"))
from installed import install, run  # noqa: E402

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: [^\n]+ -->\n)?^```(\w*)\n(.*?)^```", re.S | re.M)

# The commands as they stand, but small; and with no display, where a window is refused last of all.
SMALL = """
wisp() {
    case $1 in
    run) command wisp $(printf '%s\\n' "$@" | grep -vx -e --view) --resolution=16 --quiet ;;
    demo) command wisp "$@" --resolution=16 --frames=2 --overwrite ;;
    render) command wisp "$@" --size=64x48 $([[ $* == *.png* ]] || echo --every=50) ;;
    view) command wisp "$@" || [[ $? == 3 ]] ;;
    *) command wisp "$@" ;;
    esac
}
"""


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text())
    return [(kind, code) for skip, kind, code in found if kind in languages and not skip]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"), "usr")


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    """The files that pages take for granted."""
    wisp = Wisp(tmp_path_factory.mktemp("given"))
    for name in "glider.obj", "spot.obj":
        shutil.copy(ROOT / "scenes/glider.obj", wisp.folder / name)
    mmwrite(wisp.folder / "a.mtx", np.diag([4.0, 3, 2, 1]) + 0.1)
    wisp.write("b.txt", "1\n2\n3\n4\n")
    wisp.write("mine.yaml", wisp("scenes", "plume").stdout)
    wisp("run", wisp.write("empty.yaml", "domain: {resolution: 8}"), "-o", "earlier.h5")
    return wisp.folder


def check_scene(wisp, code):
    named = re.match(r"# (\w+\.yaml)", code)
    if named:
        wisp("check", wisp.write(named[1], code))
    elif scene := yaml.safe_load(code):
        wisp("check", wisp.write("block.yaml", code + "domain: {}\n" * ("domain" not in scene)))


@pages_with("sh", "python", "yaml")
def test_a_page_runs_from_top_to_bottom(page, wisp, prefix, given):
    shutil.copytree(given, wisp.folder, dirs_exist_ok=True)
    (wisp.folder / "build").symlink_to(BUILD)
    (wisp.folder / "tests").symlink_to(ROOT / "tests")
    env = wisp.env | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PREFIX": str(prefix),
        "PYTHONPATH": str(ROOT / "app/python"),
        "WISP_LIBRARY": str(prefix / "lib/libwisp.so"),
        "MPLBACKEND": "agg",
    }
    for kind, code in blocks(page, "sh", "python", "yaml"):
        if kind == "yaml":
            check_scene(wisp, code)
        elif kind == "sh":
            run("bash", "-euc", SMALL + code, cwd=wisp.folder, env=env)
        elif page.name != "opening.md":
            run(sys.executable, "-B", "-c", code, cwd=wisp.folder, env=env)


def bare(code):
    return re.sub(r"/\*.*?\*/|#(?!include)[^\n]*|\s", "", code, flags=re.S)


@pages_with("c", "cmake")
def test_c_and_cmake_are_taken_from_files_that_are_built(page):
    files = [p for top in ("examples", "tests") for p in (ROOT / top).rglob("*")]
    kinds = (".c", ".h", ".txt")
    built = "".join(
        bare(p.read_text()) for p in files if p.suffix in kinds and "fuzz" not in p.parts
    )
    for _, code in blocks(page, "c", "cmake"):
        for paragraph in code.split("\n\n"):
            assert bare(paragraph) in built, paragraph


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_in_the_readme():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)
        assert page == PAGES[0] or f"({page.relative_to(ROOT)})" in PAGES[0].read_text()
