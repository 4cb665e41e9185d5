"""A private X display with a wisp window on it."""

import os
import re
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab


def eventually(condition, what):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"it never came about that {what}")
        time.sleep(0.05)
    return result


class Desk:
    def __init__(self, wisp):
        read, write = os.pipe()
        command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1000x800x24", "-noreset"]
        self.server = subprocess.Popen(
            [*command, "-nolisten", "tcp"], pass_fds=[write], stderr=subprocess.DEVNULL
        )
        os.close(write)
        with os.fdopen(read) as number:
            wisp.env["DISPLAY"] = f":{number.readline().strip()}"
        self.wisp, self.process, self.size = wisp, None, (800, 720)

    def close(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.server.terminate()
        self.server.wait()

    def tool(self, *words):
        return subprocess.run(words, env=self.wisp.env, capture_output=True, text=True).stdout

    def do(self, words):
        return self.tool("xdotool", *words.split())

    def open(self, *words):
        def found():
            assert self.process.poll() is None, self.process.stderr.read()
            return self.do("search --onlyvisible --name wisp:").split()

        self.process = self.wisp.start(*words)
        (self.window,) = eventually(found, "the window opens")
        self.do("mousemove 400 360")

    def quit(self, status=0):
        """Returns its standard output and standard error."""
        self.do("key Escape")
        out, err = self.process.communicate(timeout=60)
        assert self.process.returncode == status, err
        return out, err

    def title(self):
        return self.do(f"getwindowname {self.window}")

    def frame(self):
        return int(re.search(r"frame (\d+)", self.title())[1])

    def pause(self):
        """Returns the frame at which it stops."""
        self.do("key space")
        eventually(lambda: "paused" in self.title(), "it pauses")

        def at_rest():
            before = self.frame()
            time.sleep(0.5)
            return before == self.frame()

        eventually(at_rest, "it stands still")
        return self.frame()

    def drag(self, button, *points):
        moves = " ".join(f"mousemove {x} {y} sleep 0.1" for x, y in points[1:])
        self.do("mousemove {} {} sleep 0.1".format(*points[0]) + f" mousedown {button} {moves}")
        self.do(f"mouseup {button}")

    def pixels(self):
        grabbed = ImageGrab.grab((0, 0, *self.size), xdisplay=self.wisp.env["DISPLAY"])
        return np.asarray(grabbed.convert("RGB")).astype(int)

    def see(self, condition, what):
        eventually(lambda: condition(self.pixels()), what)

    def see_smoke(self, condition):
        """Waits until the green pixels' count and centre (fractions right and up) are as wanted."""

        def is_there(image):
            rows, columns = np.nonzero(image[..., 1] - image[..., 0] > 60)
            width, height = self.size
            return len(rows) > 200 and condition(
                columns.mean() / width, 1 - rows.mean() / height, len(rows)
            )

        self.see(is_there, "the smoke is where it should be")
