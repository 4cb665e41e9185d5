"""Imports the checkout's package, with the build's library."""

import importlib
import os
import sys

from conftest import BUILD, ROOT, SIMULATOR

os.environ |= {
    "WISP_LIBRARY": str(BUILD / "lib/libwisp.so"),
    "WISP_ENGINE_PATH": str(SIMULATOR),
    "OCL_ICD_VENDORS": str(ROOT / "tests/engine/opencl"),
    "PYTHONPATH": str(ROOT / "app/python"),
}
sys.path.insert(0, str(ROOT / "app/python"))
wisp = importlib.import_module("wisp")
