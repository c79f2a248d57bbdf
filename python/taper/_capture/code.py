"""Gathers the source that live functions and classes need, and binds each global to what it is in this process."""

import ast
import builtins
import collections
import functools
import importlib
import importlib.util
import inspect
import re
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from types import FrameType, FunctionType, ModuleType
from typing import Any

from . import library, sources
from .library import Unsupported
from .sources import Piece
from .units import MISSING, Unit

Place = tuple[Unit, list[str]]  # A module, and the attributes that lead on from it.
Encoder = Callable[[Any, str], Any]  # Gives the item for a value, which has this name.


def original(value: Any) -> Any:
    """The function that `taper.script` or `torch.jit.script` has compiled, or else the value."""
    if hasattr(type(value), "_is_model_"):
        inner = vars(value).get("__wrapped__")
        return inner if inner is not None and not hasattr(inner, "_modules") else value
    return value


def closure_variables(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            found[name] = cell.cell_contents
        except ValueError:
            continue
    return found


def defaults_of(function: FunctionType) -> dict[str, Any]:
    code, defaults = function.__code__, function.__defaults__ or ()
    return dict(zip(code.co_varnames[code.co_argcount - len(defaults) :], defaults)) | (function.__kwdefaults__ or {})


def is_written_as(node: ast.expr, value: Any) -> bool:
    """Whether an expression is a literal that cannot change, with this value."""
    try:
        written = ast.literal_eval(node)
        return hash(written) is not None and type(written) is type(value) and repr(written) == repr(value)
    except (ValueError, TypeError):
        return False


class Code:
    def __init__(
        self, encode: Encoder, encode_leniently: Encoder, define_class: Callable[[type, bool], Place], caller: FrameType
    ) -> None:
        self.units: list[Unit] = []
        self.names = library.Names()
        self.pending: collections.deque[Callable[[], None]] = collections.deque()
        self._encode, self._encode_leniently, self._define_class = encode, encode_leniently, define_class
        self._by_namespace: dict[int, Unit] = {}
        self._functions: dict[int, tuple[Any, Place | None]] = {}
        self._holders: dict[tuple[int, int], Place] = {}
        self._remade: dict[tuple[str, str], FunctionType] = {}
        self._attributes: dict[str, None] = {}
        self._callers_locals: dict[str, Any] = {}
        frame: FrameType | None = caller
        while frame:
            self._callers_locals = {**frame.f_locals, **self._callers_locals}
            frame = frame.f_back

    def _add_unit(self, namespace: Mapping[str, Any]) -> Unit:
        wanted = re.sub(r"[^\w.]|(?<![^.])(?=\d)", "_", str(namespace.get("__name__") or "script"))
        name, number = wanted, 1
        while library.has(name, "") or any(unit.name == name for unit in self.units):
            name, number = f"{wanted}_{number}", number + 1
        self.units.append(
            Unit(len(self.units), name, str(namespace.get("__file__") or "") if name == wanted else "", namespace)
        )
        return self.units[-1]

    def unit_of(self, namespace: dict[str, Any]) -> Unit:
        if id(namespace) not in self._by_namespace:
            self._by_namespace[id(namespace)] = self._add_unit(namespace)
        return self._by_namespace[id(namespace)]

    def local_unit(self, namespace: dict[str, Any], functions: Iterable[FunctionType], name: str, value: Any) -> Unit:
        """For a definition that is not its module's: its closures' variables are the globals of a module of its own."""
        captured = {key: held for function in functions for key, held in closure_variables(function).items()}
        self.unit_of(namespace)
        unit = self._add_unit(collections.ChainMap(captured, namespace))
        unit.pinned[name] = value
        return unit

    def pin_root(self, root: Any) -> None:
        """A function that is being decorated is not in its module yet."""
        function = inspect.unwrap(root) if callable(root) and not hasattr(root, "_modules") else None
        if (
            isinstance(function, FunctionType)
            and function.__code__.co_qualname.isidentifier()
            and (
                not library.is_foreign(function.__globals__.get("__name__"))
                and function.__name__ not in function.__globals__
            )
        ):
            self.unit_of(function.__globals__).pinned[function.__name__] = root

    def module_unit(self, module: ModuleType) -> Unit:
        """For a module that the code has as a value, and so may take any attribute of that it mentions."""
        if library.is_foreign(module.__name__):
            raise Unsupported(f"the module '{module.__name__}', which Taper's library lacks")
        unit = self.unit_of(vars(module))
        if not unit.is_attribute_source:
            unit.is_attribute_source = True
            self.need(unit, list(self._attributes))
        return unit

    def need(self, unit: Unit, names: Iterable[str], is_read: bool = True) -> None:
        for name in names:
            if name not in unit.needed or is_read > unit.needed[name]:
                unit.needed[name] = is_read
                self.pending.append(functools.partial(self._bind, unit, name, is_read))

    def _bind(self, unit: Unit, name: str, is_read: bool) -> None:
        value = unit.get(name)
        if value is MISSING and not is_read:
            value = self._callers_locals.get(name, MISSING)
        if value is MISSING or name in ("__name__", "__file__", "__package__", "__doc__", "__class__"):
            return
        try:
            self._bind_value(unit, name, self.unscripted(value), is_read)
        except Unsupported as problem:
            unit.absences[name] = f"a script cannot use '{name}': it is {problem}"

    def unscripted(self, value: Any) -> Any:
        """A function that `torch.jit.script` has compiled is made again from its source."""
        if type(value).__name__ == "ScriptFunction" and type(value).__module__.startswith("torch"):
            module, _, name = re.sub(r"\.___torch_mangle_\d+", "", value.qualified_name).rpartition(".")
            home = sys.modules.get(module.removeprefix("__torch__").lstrip(".") or "__main__")
            if (module, name) not in self._remade:
                self._remade[module, name] = sources.remade(vars(home) if home else {}, name)
            return self._remade[module, name]
        return original(value)

    def _bind_value(self, unit: Unit, name: str, value: Any, is_read: bool) -> None:
        if isinstance(value, ModuleType) and library.has_module(value):
            unit.imports.add(f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else ""))
        elif found := self.names.find(value):
            unit.import_as(*found, name)
        elif isinstance(value, ModuleType):
            unit.imports.add(f"import {self.module_unit(value).name} as {name}")
        else:
            place = (
                self._define_class(value, is_read)
                if isinstance(value, type)
                else self.define_function(value)
                if is_read
                else None
            )
            if place and place == (unit, [name]):
                return
            # What a decorator makes is a variable, which an import on a cycle would read too soon.
            if place and len(place[1]) == 1 and not hasattr(value, "__wrapped__"):
                unit.import_as(place[0].name, place[1][0], name)
            elif is_read:
                unit.variables[name] = self._encode(value, name)

    def scan_definition(self, unit: Unit, *nodes: ast.AST) -> None:
        """Takes in what some syntax needs as a definition runs, which may be a variable of the function around it."""
        self._pin_locals(unit, *nodes)
        self.scan(unit, sources.free_names(*nodes), nodes)

    def _pin_locals(self, unit: Unit, *nodes: ast.AST) -> None:
        for name in sources.free_names(*nodes):
            if unit.get(name) is MISSING and name in self._callers_locals and not hasattr(builtins, name):
                unit.pinned[name] = self._callers_locals[name]

    def scan(self, unit: Unit, names: Iterable[str], nodes: Iterable[ast.AST]) -> None:
        self.need(unit, names)
        for node in (inner for each in nodes for inner in ast.walk(each)):
            if isinstance(node, ast.Attribute) and node.attr not in self._attributes:
                self._attributes[node.attr] = None
                for other in list(self.units):
                    self.need(other, [node.attr] if other.is_attribute_source else [])
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self._scan_import(unit, node)

    def _scan_import(self, unit: Unit, node: ast.Import | ast.ImportFrom) -> None:
        """An import in a function. One that fails here fails in the script too."""
        for alias in node.names:
            try:
                name = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
                name = importlib.util.resolve_name(name, unit.namespace.get("__package__"))
                if library.is_foreign(name) or library.has(name, ""):
                    continue
                module = sys.modules.get(name) or importlib.import_module(name)
            except ImportError:
                continue
            if isinstance(node, ast.ImportFrom):
                self.need(self.unit_of(vars(module)), [alias.name])
            else:
                self.module_unit(module)
                self.module_unit(sys.modules[name.partition(".")[0]])

    def scan_annotation(self, unit: Unit, node: ast.expr | None) -> None:
        for inner in ast.walk(node) if node else ():
            if isinstance(inner, ast.Constant) and isinstance(inner.value, str):
                self.need(unit, re.findall(r"(?<![\w.])[^\W\d]\w*", inner.value), is_read=False)
            elif isinstance(inner, ast.Name):
                self.need(unit, [inner.id], is_read=False)
            elif isinstance(inner, ast.Attribute):
                self._add_annotated(unit.resolve(inner))

    def _add_annotated(self, value: Any) -> None:
        """The classes in a live annotation, which calls may be given instances of."""
        for part in typing.get_args(value):
            self._add_annotated(part)
        if isinstance(value, type) and not self.names.find(value):
            try:
                self._define_class(value, False)
            except Unsupported:
                return

    def scan_signature(self, unit: Unit, piece: Piece, node: sources.Function, function: FunctionType | None) -> None:
        """With no function, the defaults are left as they are written."""
        given = node.args
        written = [each.annotation for each in ast.walk(given) if isinstance(each, ast.arg)]
        for annotation in filter(None, [*written, getattr(node, "returns", None)]):
            self.scan_annotation(unit, annotation)
            # Python does not hold a package to its annotations, and its user cannot correct them.
            if "-packages/" in piece.file.path:
                piece.replace(annotation, "object")
        if not function:
            return
        for annotation in function.__annotations__.values():
            self._add_annotated(annotation)
        named = [
            *zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1]),
            *zip(given.kwonlyargs, given.kw_defaults),
        ]
        live = defaults_of(function)
        for parameter, default in named:
            if default and parameter.arg in live:
                self.replace_by_value(unit, piece, default, live[parameter.arg], parameter.arg)
            elif default:
                self.scan_definition(unit, default)

    def replace_by_value(self, unit: Unit, piece: Piece, node: ast.expr, value: Any, label: str) -> None:
        if not is_written_as(node, value):
            piece.replace(node, self.saved(unit, value, label))

    def saved(self, unit: Unit, value: Any, label: str) -> str:
        name = unit.fresh_name("saved")
        self.pending.append(lambda: unit.variables.__setitem__(name, self._encode_leniently(value, label)))
        return name

    def scan_body(self, unit: Unit, node: sources.Function, captured: Iterable[str] = ()) -> None:
        body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
        self.scan(unit, [name for name in sources.names_in_body(node) if name not in captured], body)

    def define_function(self, value: Any) -> Place | None:
        """None unless it is a function of a module's top level, or what the library's decorators have made of one."""
        if id(value) not in self._functions:
            self._functions[id(value)] = value, self._define_function(value)
        return self._functions[id(value)][1]

    def _define_function(self, value: Any) -> Place | None:
        is_own = isinstance(value, FunctionType) and not library.is_foreign(value.__globals__.get("__name__"))
        is_wrapper = not is_own and callable(value) and "__wrapped__" in getattr(value, "__dict__", ())
        function = inspect.unwrap(value) if is_wrapper else value
        if not isinstance(function, FunctionType) or not (is_own or is_wrapper):
            return None
        if library.is_foreign(function.__globals__.get("__name__")):
            return None
        file, node = sources.find_function(function)
        if isinstance(node, ast.Lambda):
            return None
        unit = self.unit_of(function.__globals__)
        is_global = function.__code__.co_qualname == node.name and self.unscripted(unit.get(node.name)) is value
        if is_wrapper and not node.decorator_list:
            raise Unsupported(f"what a call has made of the function '{node.name}'; write that as a decorator")
        if not is_global and not is_wrapper:
            return None
        if not is_global:
            unit = self.local_unit(function.__globals__, [function], node.name, value)
        piece = Piece(file, node)
        self._keep_decorators(unit, piece, node, value if is_wrapper else None)
        unit.definitions.append(piece)
        unit.defined.add(node.name)
        self.pending.append(lambda: self.scan_signature(unit, piece, node, function))
        self.scan_body(unit, node)
        return unit, [node.name]

    def _keep_decorators(
        self, unit: Unit, piece: Piece, node: ast.FunctionDef | ast.AsyncFunctionDef, wrapper: Any
    ) -> None:
        """The user's decorators have done their work, unless one of the library's is outside them."""
        layers = []
        while hasattr(wrapper, "__wrapped__"):
            layers.append(wrapper := wrapper.__wrapped__)
        keeps_all = any(
            not library.is_foreign(getattr(layer, "__globals__", {}).get("__name__", "torch")) for layer in layers[:-1]
        )
        for decorator in node.decorator_list:
            name = self.library_name(unit, decorator)
            if keeps_all or name and (layers or name == "unused"):
                self.scan_definition(unit, decorator)
            else:
                piece.remove_decorator(decorator)

    def library_name(self, unit: Unit, decorator: ast.expr) -> str | None:
        named = decorator.func if isinstance(decorator, ast.Call) else decorator
        self._pin_locals(unit, named)
        found = self.names.find(unit.resolve(named))
        return found[1] if found else None

    def holder_of(self, function: FunctionType) -> Place:
        """A function whose body is only this one, and whose parameters are its captures."""
        if library.is_foreign(function.__globals__.get("__name__")):
            raise Unsupported(f"'{function.__module__}.{function.__qualname__}', which Taper's library lacks")
        key = id(function.__code__), id(function.__globals__)
        if key not in self._holders:
            file, node = sources.find_function(function)
            unit, piece = self.unit_of(function.__globals__), Piece(file, node)
            name, captured = unit.fresh_name("closure"), function.__code__.co_freevars
            self._holders[key] = unit, [name]
            for decorator in getattr(node, "decorator_list", ()):
                piece.remove_decorator(decorator)
            unit.closures.append((f"def {name}({', '.join(captured)}):\n", piece))
            self.scan_signature(unit, piece, node, None)
            self.scan_body(unit, node, captured)
            for annotation in function.__annotations__.values():
                self._add_annotated(annotation)
        return self._holders[key]
