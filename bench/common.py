"""What the benchmark scripts share."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent


def result_of(*command: object) -> dict[str, Any]:
    """The JSON object that a command prints on a line of its own, with its `peak_rss_bytes`."""
    words = [str(word) for word in command]
    # Blender takes its modules from the first Python on the PATH, which must be the system's.
    env = {**os.environ, "PATH": os.defpath}
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=env) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, " ".join(words), output)
    result = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    return {**result, "peak_rss_bytes": 1024 * usage.ru_maxrss}
