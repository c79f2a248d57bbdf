"""Python's built-in names, and the helpers that the checker calls. docs/stdlib.md explains how modules are written."""
from ._descriptors import *
from ._descriptors import _BoundMethod
from ._exceptions import *
from ._files import *
from ._functions import *
from ._functions import _is_instance
from ._iteration import *
from ._iteration import _by_index, _contains, _end_of, _generator_of
from ._numbers import *
from ._objects import *
from ._objects import _class_holding, _unhashable
from ._sequences import *
from ._sets import *
from ._statements import (
    _as_exception, _as_index, _as_keywords, _as_tuple, _computed_delattr, _computed_getattr, _computed_hasattr,
    _computed_setattr, _exit_with, _handled_exception, _join_keywords, _middle, _refuse_keywords, _set_cause,
    _without_keys,
)
from ._tables import *
from ._tables import _get_or_missing
from ._text import *
from ._warnings import *

# Naming these spares the programs that do not use them from parsing their files.
from ._bytes import bytearray, bytes
from ._complex import complex
from ._os_errors import (
    BlockingIOError, BrokenPipeError, ChildProcessError, ConnectionAbortedError, ConnectionError,
    ConnectionRefusedError, ConnectionResetError, EnvironmentError, FileExistsError, FileNotFoundError, IOError,
    InterruptedError, IsADirectoryError, NotADirectoryError, OSError, PermissionError, ProcessLookupError, TimeoutError,
    UnicodeDecodeError, UnicodeEncodeError, UnicodeError,
)

# The library has these as built-in names, and Python does not.
_INTERNAL_NAMES = (
    "NoneType", "NotImplementedType", "OutOfMemoryError", "dict_items", "dict_keys", "dict_values", "ellipsis",
    "function", "generator",
)
