"""The window on Weston, which hides it once it has been idle for a second."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from conftest import ROOT
from desk import eventually

GLFW = [*ROOT.glob("build/glfw-wayland/usr/lib/*/libglfw.so.3")]
pytestmark = pytest.mark.skipif(
    not (GLFW and shutil.which("weston")), reason="it needs Weston, and GLFW for Wayland"
)


@pytest.fixture
def weston(wisp):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        wisp.env |= {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "own"}
        wisp.env["LD_LIBRARY_PATH"] = str(GLFW[0].parent)
        flags = ["--backend=headless-backend.so", "--use-pixman", "--no-config", "--idle-time=1"]
        server = subprocess.Popen(
            ["weston", *flags, "--socket=own"],
            env=os.environ | {"XDG_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        eventually(Path(folder, "own").exists, "Weston had started")
        yield
        server.terminate()
        server.wait()


@pytest.mark.usefixtures("weston")
def test_a_run_goes_on_and_ends_while_its_window_is_hidden(wisp):
    words = ["run", "plume", "--resolution=16", "--view", "--json", "--quiet", "--engine=cpu"]
    process = wisp.start(*words, "--frames=9999999")
    time.sleep(4)  # Weston's fade takes one more second
    process.send_signal(signal.SIGINT)
    try:
        result = json.loads(process.communicate(timeout=60)[0])
    finally:
        process.kill()
    assert process.returncode == 130
    assert result["pictures"] > 0
    short = wisp.json(*words, "--frames=300")
    assert (short["frames"], short["pictures"] > 0) == (300, True)
