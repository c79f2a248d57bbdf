"""A module of the bundle that is being made."""

import ast
from collections.abc import Mapping
from typing import Any

from .sources import Piece, first_line

MISSING: Any = object()


class Unit:
    def __init__(self, index: int, name: str, path: str, namespace: Mapping[str, Any]) -> None:
        self.index, self.name, self.namespace = index, name, namespace
        # Existing Python is checked more leniently than a `.ts` file.
        self.path = path if path.endswith(".py") else f"{name.replace('.', '/')}.py"
        self.pinned: dict[str, Any] = {}  # What stands in place of the namespace's values.
        self.needed: dict[str, bool] = {}  # Whether each name is read, or is only in annotations.
        self.imports: set[str] = set()
        self.definitions: list[Piece] = []
        self.written: list[str] = []  # Classes that have no source.
        self.closures: list[tuple[str, Piece]] = []
        self.defined: set[str] = set()
        self.variables: dict[str, Any] = {}
        self.absences: dict[str, str] = {}
        self.is_attribute_source = False
        self._generated = 0

    def get(self, name: str) -> Any:
        return self.pinned.get(name, self.namespace.get(name, MISSING))

    def resolve(self, node: ast.expr) -> Any:
        """The value of a dotted name."""
        if isinstance(node, ast.Attribute):
            return getattr(self.resolve(node.value), node.attr, MISSING)
        return self.get(node.id) if isinstance(node, ast.Name) else MISSING

    def fresh_name(self, stem: str) -> str:
        while self.get(name := f"_{stem}_{self._generated}") is not MISSING:
            self._generated += 1
        self._generated += 1
        return name

    def import_as(self, module: str, name: str, alias: str) -> None:
        self.imports.add(f"from {module} import {name}" + (f" as {alias}" if alias != name else ""))

    def entry(self) -> dict[str, Any]:
        bound = self.defined | self.variables.keys()
        absent = {name: why for name, why in self.absences.items() if name not in bound and not self._imports(name)}
        return {"name": self.name, "path": self.path, "space": 0, "variables": self.variables, "absent": absent}

    def _imports(self, name: str) -> bool:
        return any(line.endswith(f" {name}") for line in self.imports)

    def text(self) -> str:
        # A notebook's definitions are in several files. Each was added after its bases.
        files = list(dict.fromkeys(piece.file.path for piece in self.definitions))
        pieces = (
            sorted(self.definitions, key=lambda piece: first_line(piece.node)) if len(files) == 1 else self.definitions
        )
        parts = ["".join(f"{line}\n" for line in sorted(self.imports)), *self.written]
        parts += [piece.at_top_level() for piece in pieces]
        return "\n".join(parts + [header + piece.in_function() for header, piece in self.closures])
