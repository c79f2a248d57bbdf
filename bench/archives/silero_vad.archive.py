import subprocess
from pathlib import Path
from typing import Any

from benchlib.process import TOOLS


def make(input_sets: list[Any]) -> bytes:
    return Path(subprocess.check_output([TOOLS / "fetch-silero"], text=True).strip()).read_bytes()
