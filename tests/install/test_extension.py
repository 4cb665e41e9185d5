"""The example of an engine that extends another, built outside the tree."""

import re

from installed import build, install


def test_the_counting_engine_is_found_passes_and_counts(wisp, tmp_path):
    prefix = install(tmp_path)
    built = build(prefix, prefix / "share/wisp/examples/counting_engine", tmp_path)
    wisp.program = prefix / "bin/wisp"
    assert "no such engine" in wisp.refusal("selftest", "--engine=counting", status=3)
    wisp.env["WISP_ENGINE_PATH"] = str(built / "engines")
    assert any(
        e["engine"] == "counting" and e["available"] for e in wisp.json("engines")["engines"]
    )
    result = wisp.json("selftest", "--engine=counting")
    assert (result["engine"], result["passed"]) == ("counting", True)

    def products(rounds):
        said = wisp("power", "--random=300", f"--iterations={rounds}", "--engine=counting").stderr
        calls, seconds = re.search(r"gemv: (\d+) calls, (\S+) s", said).groups()
        assert float(seconds) > 0
        return int(calls)

    assert products(57) - products(20) == 37
