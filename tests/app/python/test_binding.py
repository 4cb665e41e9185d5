"""The ctypes declarations against wisp.h, as the C compiler sees it."""

import ctypes
import re
import subprocess

from conftest import BUILD
from package import wisp

HEADER = re.sub(r"/\*.*?\*/", "", (BUILD / "include/wisp.h").read_text(), flags=re.S)


def claims():
    c = wisp._structs
    verdicts = [name.replace("not converged", "short of tolerance") for name in c.VERDICTS]
    for name, struct in vars(c).items():
        if name.startswith("Wisp"):
            yield f"sizeof({name}) == {ctypes.sizeof(struct)}"
            for member, _ in struct._fields_:
                place = getattr(struct, member)
                yield f"offsetof({name}, {member}) == {place.offset}"
                yield f"sizeof((({name} *)0)->{member}) == {place.size}"
    for prefix, names in ("", c.PRECISIONS), ("", c.FIELDS), ("METHOD_", c.METHODS), ("", verdicts):
        for n, name in enumerate(names):
            yield f"WISP_{prefix}{name.upper().replace(' ', '_')} == {n}"
    yield f"WISP_FIELD_COUNT == {len(c.FIELDS)} && WISP_METHOD_COUNT == {len(c.METHODS)}"
    yield f"WISP_USUAL_COMPRESSION == {c.USUAL_COMPRESSION}"


def test_structs_and_enums_are_laid_out_as_in_c():
    source = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims())
    assert source.count("offsetof") > 100
    command = ["cc", "-fsyntax-only", "-include", BUILD / "include/wisp.h", "-x", "c", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


def test_each_function_takes_as_many_arguments_as_in_c():
    for name, (_, *arguments) in wisp._library.PROTOTYPES.items():
        listed = re.search(rf"\b{name}\(([^)]*)\)", HEADER)[1]
        assert len(arguments) == (0 if listed == "void" else listed.count(",") + 1), name
