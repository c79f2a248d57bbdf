"""What `script`, `compile` and `load` give."""

import os
import signal
import threading
from collections.abc import Iterator, Mapping
from typing import IO, Any, Literal, TypedDict

from . import _native

File = str | os.PathLike[str] | IO[bytes]


class Options(TypedDict, total=False):
    """The keywords that `script`, `compile` and `load` take."""

    jit: Literal["off", "auto", "eager", "blocking"]
    threads: int
    memory_limit: int  # In bytes.
    timeout: float  # In seconds, for each call.


def native_options(options: Options) -> _native.Options:
    modes = ["off", "auto", "eager", "blocking"]
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option '{min(unknown)}'; the options are {', '.join(Options.__annotations__)}")
    if options.get("jit", "auto") not in modes:
        raise ValueError(f"jit must be one of {', '.join(modes)}")
    if (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    ):
        _native.catch_interrupts(threading.get_ident())
    made = _native.Options()
    made.jit = modes.index(options.get("jit", "auto"))
    made.threads = _amount(options.get("threads"), "threads")
    made.memory_limit = _amount(options.get("memory_limit"), "memory_limit")
    made.timeout = _amount(options.get("timeout"), "timeout")
    return made


def _amount(given: Any, name: str) -> Any:
    if given is not None and not given >= 0:
        raise ValueError(f"{name} must not be negative")
    return given or 0


def _encoded(files: Mapping[str, str | bytes] | None) -> dict[str, bytes]:
    return {name: data.encode() if isinstance(data, str) else data for name, data in (files or {}).items()}


class Model:
    """A module, a function or any other object in a Taper program.

    Its attributes and methods are the object's own. `call` reaches a method that one of this class's hides.
    """

    _is_model_ = True
    _native_: _native.Model
    __wrapped__: Any  # What `script` was given.

    def __init__(self, native: _native.Model) -> None:
        self.__dict__["_native_"] = native

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._native_.invoke("", args, kwargs)

    def call(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        return self._native_.invoke(method, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__") or name == "_native_":
            raise AttributeError(name)
        if "_methods_" not in self.__dict__:
            self.__dict__["_methods_"] = frozenset(self._native_.methods())
        value = self._native_.get(name)
        if name in self._methods_:
            self.__dict__[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._native_.set(name, value)
        self.__dict__.pop(name, None)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._native_.methods()})

    def __repr__(self) -> str:
        return self._native_.describe()

    def __bool__(self) -> bool:
        return bool(self.library("builtins").call("bool", self))

    def __len__(self) -> int:
        return int(self.call("__len__"))

    def __getitem__(self, key: Any) -> Any:
        return self.call("__getitem__", key)

    def __iter__(self) -> Iterator[Any]:
        builtins = self.library("builtins")
        items = builtins.call("iter", self)
        while True:
            try:
                yield builtins.call("next", items)
            except StopIteration:
                return

    def __deepcopy__(self, memo: Any) -> "Model":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        from ._making import load

        return load, (self._native_.save_bytes({}),)

    def clone(self) -> "Model":
        """An instance with its own state, for another thread. It shares the weights and the compiled kernels."""
        made = Model(self._native_.clone())
        if "__wrapped__" in self.__dict__:
            made.__dict__["__wrapped__"] = self.__wrapped__
        return made

    def save(self, file: File, extra_files: Mapping[str, str | bytes] | None = None) -> None:
        """Writes the code and the present state as a bundle."""
        if isinstance(file, str | bytes | os.PathLike):
            self._native_.save(os.fsencode(file), _encoded(extra_files))
        else:
            file.write(self._native_.save_bytes(_encoded(extra_files)))

    def extra_files(self) -> dict[str, bytes]:
        return self._native_.extra_files()

    def library(self, module: str) -> "Model":
        """A module of the library in this instance, as for `model.library("torch").manual_seed(0)`."""
        return Model(self._native_.library(module))

    def cancel(self) -> None:
        """From another thread: ends the call in progress with `CancelledError`."""
        self._native_.cancel()

    def set_threads(self, count: int | None) -> None:
        self._native_.set_threads(_amount(count, "the count"))

    def set_memory_limit(self, limit: int | None) -> None:
        self._native_.set_memory_limit(_amount(limit, "the limit"))

    def set_timeout(self, seconds: float | None) -> None:
        self._native_.set_timeout(_amount(seconds, "the timeout"))
