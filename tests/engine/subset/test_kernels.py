"""Every kernel header keeps to the subset that OpenCL C has. The build gives them to nvcc."""

import os
import shutil
import subprocess

import pytest
from conftest import ROOT, SANITIZED

HEADERS = sorted(p for p in ROOT.glob("**/*_kernels.h") if "build" not in p.relative_to(ROOT).parts)

NO_DOUBLE = ["-DWISP_NO_DOUBLE", "-Xclang", "-cl-ext=-cl_khr_fp64", "-w"]

pytestmark = pytest.mark.skipif(SANITIZED, reason="the same as in the plain build")


def compiles(header, bits, *more):
    flags = [f"-I{ROOT}", "-DWISP_FOR_DEVICE", '-DWISP_DIALECT="engine/opencl/dialect.h"']
    flags += ['-DWISP_KERNEL_FORMS="engine/opencl/check_forms.h"', *more]
    command = [
        "clang",
        "-x",
        "cl",
        "-cl-std=CL1.2",
        "-fsyntax-only",
        "-Werror",
        "-Wdouble-promotion",
    ]
    if not shutil.which(command[0]) and not os.environ.get("CI"):
        pytest.skip(f"there is no {command[0]}")
    return subprocess.run([*command, *flags, f"-DWISP_REAL_BITS={bits}", header]).returncode == 0


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.name)
def test_a_kernel_header_compiles(header, bits):
    assert compiles(header, bits)


@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.name)
def test_in_f32_it_needs_no_double(header):
    assert compiles(header, 32, *NO_DOUBLE)


def test_a_double_is_caught(tmp_path):
    (tmp_path / "double.h").write_text("typedef struct { double x; } Args;\n")
    assert compiles(tmp_path / "double.h", 32)
    assert not compiles(tmp_path / "double.h", 32, *NO_DOUBLE)


@pytest.mark.parametrize("stray", ["Real *x", "bool x"])
def test_a_stray_from_the_subset_is_caught(tmp_path, stray):
    def kernel(member):
        text = f"typedef struct {{ {member}; }} Args;\nKERNEL(stray, Args) {{}}\n"
        (tmp_path / "stray.h").write_text('#include "engine/kernel.h"\n' + text)
        return tmp_path / "stray.h"

    assert compiles(kernel("int x"), 32)
    assert not compiles(kernel(stray), 32)
