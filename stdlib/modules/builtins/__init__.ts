"""Python's built-in names, and the helpers that the checker calls. docs/stdlib.md explains how modules are written."""
from ._exceptions import *
from ._functions import *
from ._functions import _as_exception, _as_index, _is_instance, _set_cause
from ._iteration import *
from ._iteration import _contains, _generator_of
from ._numbers import *
from ._objects import *
from ._sequences import *
from ._tables import *
from ._text import *
