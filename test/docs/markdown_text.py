"""What the checks of the docs share: finding blocks, and comparing trimmed text with the whole."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```(?P<language>\w*)\n(?P<text>.*?)^\1```$", re.MULTILINE | re.DOTALL)
GAP = re.compile(r"^ *\.\.\.\n", re.MULTILINE)


def place_of(page: Path, found: re.Match[str]) -> str:
    line = found.string.count("\n", 0, found.start()) + 1
    return f"{page}:{line}"


def is_trimmed_from(shown: str, whole: str) -> bool:
    """A line of `...` stands for any lines, and `...` inside a line for any part of it."""
    first, *others = (".*".join(map(re.escape, piece.split("..."))) for piece in GAP.split(shown))
    # Each piece but the last takes its first match, so a failure does not try every combination.
    middle = "".join(rf"(?>(?:.*\n)*?{piece})" for piece in others[:-1])
    last = rf"(?:.*\n)*?{others[-1]}" if others else ""
    return re.fullmatch(first + middle + last, whole) is not None
