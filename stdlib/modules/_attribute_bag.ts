"""The base of library classes that take any attribute, as `argparse.Namespace` and `logging.LogRecord` do."""
from typing import Any


class AttributeBag:
    _attributes: dict[str, Any]

    def __init__(self):
        object.__setattr__(self, "_attributes", {})

    @property
    def __dict__(self):
        return self._attributes

    def __setattr__(self, name: str, value):
        self._attributes[name] = value

    def __getattr__(self, name: str):
        if name not in self._attributes:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._attributes[name]
