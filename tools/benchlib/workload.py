"""Finds workload files and reads what they declare."""

import ast
import re
from pathlib import Path

SETS = 4  # input sets that the timing loop rotates over


class Workload:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self.name = f"{self.path.parent.name}/{self.path.stem}"
        self.text = self.path.read_text()
        self.options = dict(re.findall(r"^# bench: ([\w -]+?) = (.+)$", self.text, re.M))
        self.numba_path = self.path.with_suffix(".numba.py")
        tree = ast.parse(self.text, str(path))
        functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
        if "make_inputs" not in functions or not functions & {"run", "build"}:
            raise ValueError(f"{path}: a workload defines make_inputs, and run or build")
        self.maker_path = self.path.with_suffix(".archive.py")
        self.is_archive = self.maker_path.exists()
        self.is_module = "build" in functions
        self.has_weights = self.is_module or self.is_archive
        self.has_tensors = re.search(r"^(import|from) torch\b", self.text, re.M) is not None
        self.trains = "trains" in self.options
        self.has_convolutions = "Conv2d" in self.text


def find(paths: list[str]) -> list[Workload]:
    files = []
    for path in map(Path, paths):
        found = sorted(path.rglob("*.ts")) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path}: no .ts files")
        files += found
    return [Workload(file) for file in files]
