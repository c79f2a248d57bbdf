"""Finds the syntax of live functions and classes, and cuts it out."""

import ast
import functools
import inspect
import linecache
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .library import Unsupported

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class File:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.data = text.encode()
        self.tree = ast.parse(text)
        self.line_starts = [0, 0]
        for line in self.data.split(b"\n"):
            self.line_starts.append(self.line_starts[-1] + len(line) + 1)
        self.functions: dict[int, list[Function]] = {}
        self.classes: list[tuple[str, ast.ClassDef]] = []
        self._index(self.tree, "")

    def _index(self, node: ast.AST, prefix: str) -> None:
        if isinstance(node, ast.ClassDef):
            self.classes.append((prefix + node.name, node))
            prefix += f"{node.name}."
        elif isinstance(node, Function):
            self.functions.setdefault(first_line(node), []).append(node)
            prefix += f"{getattr(node, 'name', '<lambda>')}.<locals>."
        for child in ast.iter_child_nodes(node):
            self._index(child, prefix)

    def span(self, node: Any) -> tuple[int, int]:
        return self.line_starts[node.lineno] + node.col_offset, self.line_starts[node.end_lineno] + node.end_col_offset


def first_line(node: Any) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


_parsed = functools.lru_cache(maxsize=256)(File)


def _file(path: str, namespace: dict[str, Any]) -> File | None:
    lines = linecache.getlines(path, namespace)
    try:
        return _parsed(path, "".join(lines)) if lines else None
    except SyntaxError:
        return None


def _holds(node: ast.expr, code: CodeType) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    places = [(line or 0, column) for line, _, column, last in code.co_positions() if column is not None and last]
    return all(start <= place <= end for place in places)


def parameters_of(node: Function) -> list[str]:
    given = node.args
    named = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
    return [each.arg for each in named if each]


def find_function(function: FunctionType) -> tuple[File, Function]:
    code = function.__code__
    file = _file(code.co_filename, function.__globals__)
    nodes = file.functions.get(code.co_firstlineno, []) if file else []
    nodes = [node for node in nodes if getattr(node, "name", "<lambda>") == code.co_name]
    if len(nodes) > 1:
        nodes = [node for node in nodes if not isinstance(node, ast.Lambda) or _holds(node.body, code)]
    if not file or not nodes:
        raise Unsupported(f"the function '{function.__qualname__}', whose source is not in a file, or has changed")
    return file, nodes[-1]


def remade(namespace: dict[str, Any], name: str) -> FunctionType:
    """A function of a module's top level as it was before its decorators."""
    file = _file(namespace.get("__file__") or "", namespace)
    codes = compile(file.tree, file.path, "exec").co_consts if file else ()
    found = [code for code in codes if isinstance(code, CodeType) and code.co_name == name]
    if len(found) != 1:
        raise Unsupported(f"the TorchScript function '{name}', whose source cannot be found")
    return FunctionType(found[0], namespace)


def functions_in(member: Any) -> list[FunctionType]:
    """The functions as they were written that a member of a class is made of."""
    if isinstance(member, property):
        return [found for part in (member.fget, member.fset, member.fdel) for found in functions_in(part)]
    inner = member.func if isinstance(member, functools.cached_property) else getattr(member, "__func__", member)
    inner = inspect.unwrap(inner) if callable(inner) and not isinstance(inner, type) else inner
    return [inner] if isinstance(inner, FunctionType) else []


def methods_of(kind: type) -> list[FunctionType]:
    found = [function for member in vars(kind).values() for function in functions_in(member)]
    return [function for function in found if function.__code__.co_qualname.startswith(kind.__qualname__ + ".")]


def namespace_of(kind: type) -> dict[str, Any]:
    methods = methods_of(kind)
    module = sys.modules.get(kind.__module__)
    return methods[0].__globals__ if methods else vars(module) if module else {"__name__": kind.__module__}


def find_class(kind: type) -> tuple[File, ast.ClassDef] | None:
    namespace, methods = namespace_of(kind), methods_of(kind)
    file = _file(methods[0].__code__.co_filename if methods else namespace.get("__file__") or "", namespace)
    nodes = [node for name, node in file.classes if name == kind.__qualname__] if file else []
    if line := methods[0].__code__.co_firstlineno if methods else vars(kind).get("__firstlineno__"):
        nodes = [node for node in nodes if first_line(node) <= line <= (node.end_lineno or 0)]
    return (file, nodes[0]) if file and len(nodes) == 1 else None


def bound_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif name := getattr(node, "name", None) or getattr(node, "rest", None):
        yield name
    if not isinstance(node, (Function, ast.ClassDef, *_COMPREHENSIONS)):
        for child in ast.iter_child_nodes(node):
            yield from bound_in(child)


def free_names(*nodes: ast.AST) -> dict[str, None]:
    """The names that some syntax takes from the scope around it, in order."""
    names: dict[str, None] = {}
    for node in nodes:
        if isinstance(node, ast.Name):
            names[node.id] = None
        elif isinstance(node, Function):
            names |= free_names(node.args, *getattr(node, "decorator_list", ())) | names_in_body(node)
        elif isinstance(node, _COMPREHENSIONS):
            bound = {name for clause in node.generators for name in bound_in(clause.target)}
            inner = free_names(*ast.iter_child_nodes(node))
            names |= free_names(node.generators[0].iter) | {name: None for name in inner if name not in bound}
        else:
            names |= free_names(*ast.iter_child_nodes(node))
    return names


def names_in_body(function: Function) -> dict[str, None]:
    body: list[ast.AST] = [*function.body] if isinstance(function.body, list) else [function.body]
    shared = {name for node in ast.walk(function) if isinstance(node, ast.Global) for name in node.names}
    bound = {*parameters_of(function), *(name for statement in body for name in bound_in(statement))} - shared
    return {name: None for name in free_names(*body) if name not in bound}


class Piece:
    """A definition, with changes that keep its lines where they are."""

    def __init__(self, file: File, node: Any) -> None:
        self.file, self.node = file, node
        self.begin, self.end = file.span(node)
        if not isinstance(node, ast.Lambda):
            self.begin = file.line_starts[first_line(node)]
        self._edits: list[tuple[int, int, bytes]] = []

    def _line_ends(self, begin: int, end: int) -> str:
        return "\n" * self.file.data.count(b"\n", begin, end)

    def replace(self, node: ast.AST, text: str) -> None:
        ends = self._line_ends(*self.file.span(node))
        self._edits.append((*self.file.span(node), (f"({text}{ends})" if ends and text else text + ends).encode()))

    def remove_decorator(self, node: ast.expr) -> None:
        begin, end = self.file.span(node)
        begin, end = self.file.data.rindex(b"@", 0, begin), self.file.data.index(b"\n", end)
        self._edits.append((begin, end, self._line_ends(begin, end).encode()))

    def _margin(self, line: int) -> str:
        text = self.file.data[self.file.line_starts[line] : self.file.line_starts[line + 1]].decode()
        return text[: len(text) - len(text.lstrip())]

    def add_to_class(self, node: ast.ClassDef, statement: str) -> None:
        first, end = node.body[0], self.file.span(node)[1]
        margin = self._margin(first.lineno)
        if len(margin) != first.col_offset:
            margin = self._margin(node.lineno) + "    "
            split = (self.file.span(first)[0], self.file.span(first)[0], f"\n{margin}".encode())
            self._edits += [] if split in self._edits else [split]
        self._edits.append((end, end, f"\n{margin}{statement}".encode()))

    def _edited(self, more: list[tuple[int, int, bytes]]) -> str:
        parts, at = [], self.begin
        for begin, end, text in sorted(more + self._edits, key=lambda edit: edit[:2]):
            if begin >= at:
                parts += [self.file.data[at:begin], text]
                at = end
        return (b"".join(parts) + self.file.data[at : self.end]).decode()

    def _mark(self) -> str:
        return f"# line {first_line(self.node)} {' '.join(self.file.path.splitlines())}\n"

    def at_top_level(self) -> str:
        return ("if True:\n" if self.node.col_offset else "") + self._mark() + self._edited([]) + "\n"

    def in_function(self) -> str:
        if isinstance(self.node, ast.Lambda):
            return f"{self._mark()}    ({self._edited([])})\n"
        strings = [
            self.file.span(node) for node in ast.walk(self.node) if isinstance(node, ast.Constant | ast.JoinedStr)
        ]
        starts = (
            self.file.line_starts[first_line(self.node) : self.node.end_lineno + 1] if not self.node.col_offset else []
        )
        margins = [(at, at, b"    ") for at in starts if not any(begin < at < end for begin, end in strings)]
        return self._mark() + self._edited(margins) + "\n"
