"""What a kernel's text plainly does with its point and its arrays."""

import re
from dataclasses import dataclass

COMMENT = r"/\*.*?\*/|//[^\n]*"
ACCESS = r"\b(?:AT|NEAR)(_AS)?\s*\((?(1)[^,]*,)\s*(\w+)\s*,"
ASSIGNMENT = r"(?:\s*\.\s*\w+|\s*\[[^\]]*\])*\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
BEYOND_I = r"\bat\b(?!\s*\.\s*i\b)|\bNEAR"


@dataclass(frozen=True)
class Usage:
    as_reals: frozenset[str]  # the arrays that it takes to hold Reals
    assigned: frozenset[str]  # a function that it calls may write to others
    is_flat: bool  # it uses at.i, and nothing else of its point


def after_arguments(text: str, start: int) -> int:
    """The place after the parenthesis that closes the call in which `start` lies."""
    depth = 1
    while depth and start < len(text):
        depth += (text[start] == "(") - (text[start] == ")")
        start += 1
    return start


def usage_of(text: str, header: str) -> Usage:
    body = re.sub(COMMENT, " ", text, flags=re.DOTALL)
    accesses = list(re.finditer(ACCESS, body))
    macros = "".join(re.findall(r"#\s*define(?:.*\\\n)*.*\n?", header))
    return Usage(
        frozenset(found[2] for found in accesses if not found[1]),
        frozenset(
            found[2]
            for found in accesses
            if re.match(ASSIGNMENT, body[after_arguments(body, found.end()) :])
        ),
        bool(re.search(r"\bat\b", body)) and not re.search(BEYOND_I, body + macros),
    )
