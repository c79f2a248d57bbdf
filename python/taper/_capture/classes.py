"""Gathers the source of live classes, with the values that their variables have now."""

import abc
import ast
import dataclasses
import enum
import functools
import inspect
import keyword
import typing
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from .._translator import Translator
from . import library, sources
from .code import Code, Place
from .library import Unsupported
from .sources import Piece
from .units import Unit

_MARKER_BASES = (object, abc.ABC, typing.Generic, typing.Protocol)
_MACHINERY = (
    "_abc_impl",
    "_is_protocol",
    "_is_runtime_protocol",
    "_fields",
    "_field_defaults",
    "_make",
    "_replace",
    "_asdict",
)


def is_layer(kind: type) -> bool:
    return any(base.__name__ == "Module" and base.__module__ == "torch.nn.modules.module" for base in kind.__mro__)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


@dataclasses.dataclass
class Definition:
    place: Place
    piece: Piece | None = None
    node: ast.ClassDef | None = None
    attributes: set[str] = dataclasses.field(default_factory=set)  # That its source gives to instances.
    is_constructed: bool = False


class Classes:
    def __init__(self, code: Code, translator: Translator) -> None:
        self._code, self._translator = code, translator
        self._definitions: dict[type, Definition] = {}

    def define(self, kind: type, is_constructed: bool) -> Place:
        if kind not in self._definitions:
            self._check(kind)
            self._add(kind)
        if is_constructed or not is_layer(kind):
            self._construct(kind)
        return self._definitions[kind].place

    def note_attributes(self, kind: type, names: Iterable[str]) -> None:
        """An instance has only the attributes that its class assigns, so the class is given any others."""
        definition = self._definitions[kind]
        known = {
            name for base in kind.__mro__ if base in self._definitions for name in self._definitions[base].attributes
        }
        added = [name for name in names if name not in known and name.isidentifier() and not keyword.iskeyword(name)]
        if not added:
            return
        statement = (
            f"def _attributes_{len(definition.attributes)}_(self): {''.join(f'self.{name} = ' for name in added)}None"
        )
        definition.attributes.update(added)
        if definition.piece and definition.node:
            definition.piece.add_to_class(definition.node, statement)
        else:
            definition.place[0].written.append(f"    {statement}\n")

    def _check(self, kind: type) -> None:
        name = f"'{kind.__module__}.{kind.__qualname__}'"
        is_made = not sources.methods_of(kind) and (dataclasses.is_dataclass(kind) and kind.__module__ == "types")
        if library.is_foreign(kind.__module__) and not is_made:
            raise Unsupported(f"{name}, which Taper's library lacks")
        if type(kind).__module__ not in ("builtins", "abc", "enum", "typing", "typing_extensions"):
            raise Unsupported(f"the class {name}, which has a metaclass")
        bases = [base for base in kind.__bases__ if base not in _MARKER_BASES]
        if len(bases) > (2 if issubclass(kind, enum.Enum) and bases[0] in (int, float, str) else 1):
            raise Unsupported(f"the class {name}, which has several bases")
        for base in bases:
            if not self._code.names.find(base):
                self.define(base, False)

    def _add(self, kind: type) -> None:
        namespace, methods = sources.namespace_of(kind), sources.methods_of(kind)
        outer_name, _, name = kind.__qualname__.rpartition(".")
        outer = namespace.get(outer_name)
        if isinstance(outer, type) and vars(outer).get(name) is kind:
            self.define(outer, False)
            if kind in self._definitions:
                return
        found = sources.find_class(kind)
        if not found and methods:
            raise Unsupported(f"the class '{kind.__qualname__}', whose source is not in a file, or has changed")
        is_global = found and not outer_name and namespace.get(name) is kind
        unit = (
            self._code.unit_of(namespace)
            if is_global
            else self._code.local_unit(namespace, methods, kind.__name__, kind)
        )
        unit.defined.add(kind.__name__)
        if not found:
            self._enter(kind, Definition((unit, [kind.__name__])))
            unit.written.append(self._written(unit, kind))
            return
        piece = Piece(*found)
        unit.definitions.append(piece)
        self._scan(kind, Definition((unit, [name]), piece, found[1]), piece, found[1])

    def _enter(self, kind: type, definition: Definition) -> None:
        self._definitions[kind] = definition
        self._translator.learn(definition.place[0].name, kind)

    def _base_name(self, unit: Unit, base: type) -> str:
        alias = unit.fresh_name("base")
        if found := self._code.names.find(base):
            unit.import_as(*found, alias)
            return alias
        home, names = self.define(base, False)
        if home is not unit:
            unit.import_as(home.name, names[0], alias)
        return ".".join([names[0] if home is unit else alias, *names[1:]])

    def _written(self, unit: Unit, kind: Any) -> str:
        """The source of a class that has none, and no methods."""
        saved = functools.partial(self._code.saved, unit)
        unit.imports.add("import dataclasses, typing")
        fields: list[str] = []
        header = f"class {kind.__name__}({', '.join(self._base_name(unit, base) for base in kind.__bases__)}):"
        if issubclass(kind, enum.Enum):
            body = [f"{name} = {member.value!r}" for name, member in kind.__members__.items()]
        elif issubclass(kind, tuple) and "_fields" in vars(kind):
            header, defaults = f"class {kind.__name__}(typing.NamedTuple):", kind._field_defaults  # type: ignore[attr-defined]
            body = [
                f"{name}: object" + (f" = {saved(defaults[name], name)}" if name in defaults else "")
                for name in vars(kind)["_fields"]
            ]
        elif "__dataclass_fields__" in vars(kind):
            options = kind.__dataclass_params__
            header = (
                f"@dataclasses.dataclass(frozen={options.frozen}, eq={options.eq}, order={options.order})\n{header}"
            )
            fields, body = [field.name for field in dataclasses.fields(kind)], []
            for field in dataclasses.fields(kind):
                given = {"default": field.default, "default_factory": field.default_factory}
                settings = [
                    f"{key}={saved(value, field.name)}"
                    for key, value in given.items()
                    if value is not dataclasses.MISSING
                ]
                settings += [f"{key}={getattr(field, key)}" for key in ("init", "repr", "compare", "kw_only")]
                body.append(f"{field.name}: object = dataclasses.field({', '.join(settings)})")
        else:
            body = [f"{name} = {saved(vars(kind)[name], name)}" for name in self._live_members(kind, ())]
        self._definitions[kind].attributes.update(fields)
        return header + "".join(f"\n    {line}" for line in body or ["pass"]) + "\n"

    def _live_members(self, kind: type, written: Iterable[str]) -> list[str]:
        """The class variables that are not in its source."""
        ignored = {*written, *_MACHINERY, *getattr(kind, "_fields", ()), *vars(kind).get("__slots__", ())}
        is_data = lambda name: not _is_special(name) and name not in ignored  # noqa: E731
        return (
            []
            if issubclass(kind, enum.Enum)
            else [name for name in vars(kind) if is_data(name) and name.isidentifier()]
        )

    def _scan(self, kind: type, definition: Definition, piece: Piece, node: ast.ClassDef) -> None:
        self._enter(kind, definition)
        unit = definition.place[0]
        for decorator in node.decorator_list:
            if self._code.library_name(unit, decorator) in ("dataclass", "total_ordering", "runtime_checkable"):
                self._code.scan_definition(unit, decorator)
            else:
                piece.remove_decorator(decorator)
        self._scan_bases(kind, unit, piece, node)
        for inner in ast.walk(node):
            if (
                isinstance(inner, ast.Attribute)
                and isinstance(inner.ctx, ast.Store)
                and getattr(inner.value, "id", "") == "self"
            ):
                definition.attributes.add(inner.attr)
        definition.attributes.update(vars(kind).get("__annotations__", ()), vars(kind).get("__slots__", ()))
        written: list[str] = []
        for statement in node.body:
            written += self._scan_member(kind, definition, piece, statement)
        mangled = [f"_{node.name.lstrip('_')}{name}" for name in written if name.startswith("__")]
        for name in self._live_members(kind, written + mangled):
            piece.add_to_class(node, f"{name} = {self._code.saved(unit, vars(kind)[name], name)}")

    def _scan_bases(self, kind: type, unit: Unit, piece: Piece, node: ast.ClassDef) -> None:
        stated = vars(kind).get("__orig_bases__", kind.__bases__)
        for expression, base in zip(node.bases, stated):
            holder = unit.resolve(expression.value) if isinstance(expression, ast.Attribute) else None
            is_plain = (
                isinstance(expression, ast.Name)
                or isinstance(holder, ModuleType)
                and library.has(holder.__name__, expression.attr)  # type: ignore[attr-defined]
            )
            if kind.__bases__ == (tuple,) or not isinstance(base, type):
                self._code.scan_definition(unit, expression)
            elif is_plain and unit.resolve(expression) is base:
                self._code.need(unit, sources.free_names(expression), is_read=False)
            else:
                piece.replace(expression, self._base_name(unit, base))
        for option in node.keywords:
            piece.replace(option, "") if option.arg == "metaclass" else self._code.scan_definition(unit, option)

    def _scan_member(self, kind: type, definition: Definition, piece: Piece, statement: ast.stmt) -> list[str]:
        """Gives the names that the statement binds as the live class has them."""
        unit, code = definition.place[0], self._code
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            functions = sources.functions_in(vars(kind).get(statement.name))
            own = [each for each in functions if each.__code__.co_firstlineno == sources.first_line(statement)]
            if (
                functions
                and not statement.decorator_list
                and not any(each in sources.methods_of(kind) for each in functions)
            ):
                return []  # It has been replaced.
            code.scan_definition(unit, *statement.decorator_list)
            code.pending.append(lambda: code.scan_signature(unit, piece, statement, own[0] if own else None))
            if not own:
                code.scan_definition(unit, *statement.args.defaults, *filter(None, statement.args.kw_defaults))
            if statement.name != "__init__":
                code.scan_body(unit, statement)
            for name in sources.names_in_body(statement) if statement.name == "__init__" else ():
                if name in unit.namespace:
                    unit.absences.setdefault(name, f"'{name}' was not saved, since only building the model needs it")
            return [statement.name]
        if isinstance(statement, ast.ClassDef) and isinstance(inner := vars(kind).get(statement.name), type):
            self._check(inner)
            self._scan(
                inner, Definition((unit, [*definition.place[1], statement.name]), piece, statement), piece, statement
            )
            self._construct(inner)
            return [statement.name]
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            code.scan_definition(unit, statement)
            return list(sources.bound_in(statement))
        code.scan_annotation(unit, getattr(statement, "annotation", None))
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        name = getattr(targets[0], "id", "") if len(targets) == 1 else ""
        live = vars(kind).get(name)
        is_field = name in getattr(kind, "__dataclass_fields__", ()) or name in getattr(kind, "_fields", ())
        is_code = (
            isinstance(live, property | staticmethod | classmethod)
            or isinstance(live, FunctionType)
            and live in sources.methods_of(kind)
            and live.__name__ != "<lambda>"
        )
        if statement.value and (
            name not in vars(kind) or is_field or is_code or _is_special(name) or issubclass(kind, enum.Enum)
        ):
            code.scan_definition(unit, statement.value)
        elif statement.value:
            code.replace_by_value(unit, piece, statement.value, live, name)
        return list(sources.bound_in(statement)) if statement.value or is_field else []

    def _construct(self, kind: type) -> None:
        """A layer's initialiser often reads what only building it needs, so it is followed only if it may run again."""
        for base in inspect.getmro(kind):
            definition = self._definitions.get(base)
            if definition and definition.node and not definition.is_constructed:
                definition.is_constructed = True
                for statement in definition.node.body:
                    if isinstance(statement, ast.FunctionDef) and statement.name == "__init__":
                        self._code.scan_body(definition.place[0], statement)
