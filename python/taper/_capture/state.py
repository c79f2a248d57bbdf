"""Turns a graph of live objects into a bundle's nodes."""

import ctypes
import enum
import io
import math
import sys
from collections.abc import Callable, Iterable
from types import CellType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from .._translator import Translator, attributes_of, plain
from . import library, recipes
from .classes import Classes, is_layer
from .code import Code, Place, defaults_of
from .library import Unsupported

Item = Any  # As the manifest has it.

_LARGEST_INLINE_BYTES = 1024
_TABLES = ("_parameters", "_buffers", "_modules")
_RECURRENT_CACHES = ("_flat_weights", "_flat_weights_names", "_flat_weight_refs", "_all_weights")


class State:
    def __init__(self, translator: Translator, is_strict: bool, caller: FrameType) -> None:
        self.nodes: list[list[Item]] = []
        self.storages: list[Any] = []
        self.code = Code(self._add_strictly, self._add_as, lambda *given: self._classes.define(*given), caller)
        self._classes = Classes(self.code, translator)
        self._is_strict = is_strict
        self._known: dict[int, tuple[Any, Item]] = {}
        self._shared: dict[str, Item] = {}
        self._storage_numbers: dict[tuple[str, int, int], tuple[Any, int]] = {}
        self._path: list[str] = []
        self._root: Any = None

    def add_root(self, root: Any) -> Item:
        self._root = root
        self.code.pin_root(root)
        item = self._add_strictly(root, "")
        while self.code.pending:
            self.code.pending.popleft()()
        return item

    def _add_strictly(self, value: Any, name: str) -> Item:
        self._path.append(name)
        try:
            return self._encode(value)
        finally:
            self._path.pop()

    def _add_as(self, value: Any, name: str = "") -> Item:
        """What a script cannot have raises only if the script uses it."""
        try:
            return self._add_strictly(value, name)
        except Unsupported as problem:
            return self._append("absent", f"a script cannot use '{self._dotted(name)}': it is {problem}")

    def _dotted(self, name: str) -> str:
        return ".".join(filter(None, [*self._path, name]))

    def _append(self, *node: Item) -> Item:
        self.nodes.append(list(node))
        return [len(self.nodes) - 1]

    def _once(self, *node: Item) -> Item:
        if repr(node) not in self._shared:
            self._shared[repr(node)] = self._append(*node)
        return self._shared[repr(node)]

    def _make(self, value: Any, kind: str, parts: Callable[[], Iterable[Item]]) -> Item:
        """The node is known before its parts are made, so that they may refer to it."""
        reference = self._append(kind)
        self._known[id(value)] = value, reference
        try:
            self.nodes[reference[0]] += list(parts())
        except Unsupported as problem:
            self.nodes[reference[0]] = ["absent", f"a script cannot use '{self._dotted('')}': it is {problem}"]
            raise
        return reference

    def _named(self, module: str, name: str) -> Item:
        return self._once("attribute", self._once("library", module), name)

    def _placed(self, place: Place) -> Item:
        reference = self._once("module", place[0].index)
        for name in place[1]:
            reference = self._once("attribute", reference, name)
        return reference

    def _class(self, kind: Any, is_constructed: bool = False) -> Item:
        found = self.code.names.find(kind)
        return self._named(*found) if found else self._placed(self._classes.define(kind, is_constructed))

    def _pairs(self, attributes: dict[str, Any]) -> list[Item]:
        return [item for name, value in attributes.items() for item in (name, self._add_as(value, name))]

    def _encode(self, value: Any) -> Item:
        kind = type(value)
        if value is None or kind is bool:
            return value
        if kind is int:
            if not -(2**63) <= value < 2**63:
                raise Unsupported("an int of more than 64 bits")
            return value
        if kind is float:
            return value if math.isfinite(value) else {"float": str(value)}
        if kind is str:
            is_text = value.isascii() or not any("\ud800" <= character <= "\udfff" for character in value)
            return value if is_text else {"hex": value.encode(errors="surrogatepass").hex()}
        if id(value) not in self._known:
            self._known[id(value)] = value, self._encode_object(self.code.unscripted(value))
        return self._known[id(value)][1]

    def _encode_object(self, value: Any) -> Item:
        kind, torch = type(value), sys.modules.get("torch")
        if kind in (list, tuple, set):
            items = recipes.in_fixed_order(value) if kind is set else value
            return self._make(value, kind.__name__, lambda: map(self._add_as, items))
        if kind is dict:
            entries = (
                (self._add_as(key), self._add_as(item, key if type(key) is str else "")) for key, item in value.items()
            )
            return self._make(value, "dict", lambda: [item for entry in entries for item in entry])
        if kind in (bytes, bytearray):
            if len(value) <= _LARGEST_INLINE_BYTES:
                return self._append(kind.__name__, {"hex": value.hex()})
            self.storages.append(value)
            return self._append(kind.__name__, len(self.storages) - 1)
        if kind is recipes.Name:
            return self._named(*value)
        if torch and isinstance(value, torch.Tensor):
            return self._tensor(value, torch)
        if torch and kind is torch.dtype:
            return self._once("dtype", _dtype_name(value))
        if isinstance(value, ModuleType) and library.has_module(value):
            return self._once("library", value.__name__)
        if found := self.code.names.find(value):
            return self._named(*found)
        if isinstance(value, ModuleType):
            return self._placed((self.code.module_unit(value), []))
        if isinstance(value, type):
            return self._class(value, True)
        if (
            kind is MethodType
            or kind.__name__ == "builtin_function_or_method"
            and not isinstance(value.__self__, ModuleType | type | type(None))
        ):
            return self._append("attribute", self._encode(value.__self__), value.__name__)
        if kind.__name__ == "method_descriptor":
            is_tensors = torch and issubclass(torch.Tensor, value.__objclass__)
            return self._once(
                "attribute", self._class(torch.Tensor if torch and is_tensors else value.__objclass__), value.__name__
            )
        if place := self.code.define_function(value):
            return self._placed(place)
        return self._closure(value) if kind is FunctionType else self._instance(value, torch)

    def _tensor(self, tensor: Any, torch: Any) -> Item:
        is_parameter = isinstance(tensor, torch.nn.Parameter)
        if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
            raise Unsupported(f"a '{type(tensor).__name__}', which is a subclass of Tensor")
        if tensor.layout is not torch.strided or tensor.is_nested or tensor.device.type not in ("cpu", "cuda"):
            raise Unsupported("a tensor that is not dense, or is neither on the CPU nor on a GPU")
        dtype = _dtype_name(tensor.dtype)
        needs_gradient = tensor.requires_grad and tensor.is_leaf
        role = (
            ("parameter" if needs_gradient else "frozen parameter")
            if is_parameter
            else "leaf"
            if needs_gradient
            else "plain"
        )
        tensor = tensor.detach().resolve_conj().resolve_neg()
        storage, device = tensor.untyped_storage(), "cpu" if tensor.is_cpu else "cuda:0"
        key = device, storage.data_ptr(), storage.nbytes()
        if key not in self._storage_numbers or not storage.nbytes():
            near = storage.cpu()
            self._storage_numbers[key] = (storage, near), len(self.storages)
            self.storages.append(
                memoryview((ctypes.c_char * near.nbytes()).from_address(near.data_ptr())) if near.nbytes() else b""
            )
        offset = tensor.storage_offset() if tensor.numel() else 0
        return self._append(
            "tensor", self._storage_numbers[key][1], device, dtype, role, offset, *tensor.shape, *tensor.stride()
        )

    def _cell(self, cell: CellType, name: str, function: FunctionType) -> Item:
        def parts() -> list[Item]:
            try:
                held = cell.cell_contents
            except ValueError:
                # A function that is being decorated is not in its own cell yet.
                return [self._encode(function)] if function is self._root and name == function.__name__ else []
            return [self._add_as(held, name)]

        return self._known[id(cell)][1] if id(cell) in self._known else self._make(cell, "cell", parts)

    def _closure(self, function: FunctionType) -> Item:
        holder = self._placed(self.code.holder_of(function))

        def parts() -> list[Item]:
            items = [holder, function.__name__, self._add_as(function.__doc__)]
            for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
                items += [name, self._cell(cell, name, function)]
            return items + self._pairs({f"{name}=": value for name, value in defaults_of(function).items()})

        return self._make(function, "function", parts)

    def _call(self, recipe: Iterable[Any]) -> Item:
        return self._append("call", *map(self._encode, recipe))

    def _loaded(self, data: bytes) -> Item:
        stream = self._append("call", self._encode(io.BytesIO), self._encode(data))
        return self._append("call", self._named("torch.jit", "load"), stream)

    def _instance(self, value: Any, torch: Any) -> Item:
        kind = type(value)
        if hasattr(kind, "_is_model_"):
            return self._loaded(value._native_.save_bytes({}))
        if torch and isinstance(value, torch.jit.ScriptModule):
            return self._loaded(value.save_to_buffer())
        if isinstance(value, enum.Enum):
            return self._append("call", self._class(kind), self._encode(value.value))
        if recipe := recipes.call_for(value):
            return self._call(recipe)
        if is_layer(kind):
            return self._layer(value, torch)
        if isinstance(value, tuple):
            made = self._class(kind)
            return self._make(value, "record", lambda: [made, *map(self._add_as, value)])
        if kind.__module__ == "numpy" and plain(value) is not NotImplemented:
            return self._encode(plain(value))
        shown, attributes = recipes.state_of(value) or (kind, None)
        if (
            attributes is None
            and (library.is_foreign(kind.__module__) or self.code.names.find(kind))
            and kind.__module__ != "types"
        ):
            raise Unsupported(f"a '{kind.__module__}.{kind.__qualname__}'")
        made = self._class(shown)
        if attributes is None:
            attributes = attributes_of(value) | ({"args": value.args} if isinstance(value, BaseException) else {})
            attributes.pop("__orig_class__", None)
            self._classes.note_attributes(kind, attributes)
        content, pairs = plain(value), attributes
        return self._make(
            value,
            "object",
            lambda: [made, None if content is NotImplemented else self._encode(content), *self._pairs(pairs)],
        )

    def _layer(self, layer: Any, torch: Any) -> Item:
        kind = torch.nn.utils.parametrize.type_before_parametrizations(layer)
        made, own = self._class(kind), vars(layer)
        usual = vars(torch.nn.Module()).keys() - {"training"} | {"_compiled_call_impl"}
        usual |= set(_RECURRENT_CACHES) if isinstance(layer, torch.nn.RNNBase) else set()
        attributes = {name: value for name, value in own.items() if name not in usual}
        if self.code.names.find(kind):
            if replaced := [name for name in attributes if isinstance(getattr(kind, name, None), FunctionType)]:
                raise Unsupported(f"a '{kind.__name__}' whose method '{replaced[0]}' has been replaced")
        else:
            self._classes.note_attributes(kind, [*attributes, *(name for table in _TABLES for name in own[table])])

        def hooks(table: str) -> Item:
            named, always = own[f"{table}_with_kwargs"], own["_forward_hooks_always_called"]
            return self._encode([(hook, key in named, key in always) for key, hook in own[table].items()])

        def parts() -> list[Item]:
            tables = [self._table(own[table]) for table in _TABLES]
            unsaved = self._encode(sorted(own["_non_persistent_buffers_set"]))
            return [
                made,
                *tables,
                unsaved,
                hooks("_forward_pre_hooks"),
                hooks("_forward_hooks"),
                *self._pairs(attributes),
            ]

        return self._make(layer, "layer", parts)

    def _table(self, table: dict[str, Any]) -> Item:
        """A weight or a submodule is there to be used, so one that a script cannot have is reported at once."""
        items = []
        for name, value in table.items():
            try:
                items += [name, self._add_strictly(value, name) if self._is_strict else self._add_as(value, name)]
            except Unsupported as problem:
                raise (
                    problem
                    if str(problem).startswith("the member")
                    else Unsupported(f"the member '{self._dotted(name)}': it is {problem}")
                ) from None
        return self._append("dict", *items)


def _dtype_name(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    if not library.has("torch", name):
        raise Unsupported(f"of the dtype {name}, which Taper lacks")
    return name
