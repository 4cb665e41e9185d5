"""Leads from a compiler's message about a kernel to the line of Python that holds the mistake."""

import linecache
import re
from dataclasses import dataclass

from .._errors import user_frame

# gcc and clang write kernel:3:9, and NVRTC kernel(3).
PLACE = re.compile(r"\b(kernel|header)[:(](\d+)")


@dataclass(frozen=True)
class Origin:
    """The call that made a kernel."""

    file: str
    line: int

    @staticmethod
    def of_caller() -> "Origin":
        frame, _ = user_frame()
        return Origin(frame.f_code.co_filename, frame.f_lineno) if frame else Origin("?", 0)

    def line_of(self, text: str, number: int) -> int:
        """Where line `number` of the text stands in the file; or else the call's line."""
        lines, wanted = linecache.getlines(self.file), text.split("\n")
        starts = [
            start
            for start in range(len(lines) - len(wanted) + 1)
            if all(part.strip() in lines[start + n] for n, part in enumerate(wanted))
        ]
        nearest = min(starts, key=lambda start: abs(start + 1 - self.line), default=None)
        return self.line if nearest is None else nearest + number


def located(message: str, origin: Origin, texts: dict[str, str]) -> str:
    """Puts the file, the line and its text before the message. The first error may be in a macro,
    and then the next place that the compiler names is the user's."""
    first = re.search(r"^.*\berror\b", message, re.MULTILINE)
    place = PLACE.search(message, first.start()) if first else None
    if not place:
        return f"{origin.file}:{origin.line}: {message}"
    part, lines = place[1], texts[place[1]].split("\n")
    number = min(int(place[2]), len(lines))
    return (
        f"{origin.file}:{origin.line_of(texts[part], number)}: in line {number} of the {part}:\n"
        f"    {lines[number - 1].strip()}\n{message.rstrip()}"
    )
