"""Every kernel header keeps to the subset that C, CUDA and OpenCL C share."""

import os
import shutil
import subprocess

import pytest
from conftest import ROOT, SANITIZED

HEADERS = sorted(p for p in ROOT.glob("**/*_kernels.h") if "build" not in p.relative_to(ROOT).parts)

pytestmark = pytest.mark.skipif(SANITIZED, reason="the same as in the plain build")


def compiles(language, header, bits):
    dialect = f'"tests/subset/{language}.h"'
    flags = [f"-I{ROOT}", f"-DWISP_DIALECT={dialect}", f"-DWISP_KERNEL_FORMS={dialect}"]
    command = {
        "opencl": "clang -x cl -cl-std=CL1.2 -fsyntax-only -Werror -Wdouble-promotion",
        "cuda": f"nvcc -x cu -ptx -Werror all-warnings -o {os.devnull}",
    }[language].split()
    if not shutil.which(command[0]) and not os.environ.get("CI"):
        pytest.skip(f"there is no {command[0]}")
    return subprocess.run([*command, *flags, f"-DWISP_REAL_BITS={bits}", header]).returncode == 0


@pytest.mark.parametrize("language", ["opencl", "cuda"])
@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.name)
def test_a_kernel_header_compiles(language, header, bits):
    assert compiles(language, header, bits)


@pytest.mark.parametrize(
    ("language", "member", "statement"),
    [("opencl", "Real *x", ""), ("opencl", "bool x", ""), ("cuda", "int x", "int new = a->x;")],
)
def test_a_stray_from_the_subset_is_caught(tmp_path, language, member, statement):
    def kernel(member, statement):
        text = f"typedef struct {{ {member}; }} Args;\nKERNEL(stray, Args) {{ {statement} }}\n"
        (tmp_path / "stray.h").write_text('#include "engine/kernel.h"\n' + text)
        return tmp_path / "stray.h"

    assert compiles(language, kernel("int x", ""), 32)
    assert not compiles(language, kernel(member, statement), 32)
