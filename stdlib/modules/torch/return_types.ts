"""The named tuples that operators return."""
from typing import NamedTuple


def _describe(self):
    fields = ",\n".join([f"{self._fields[index]}={self[index]!r}" for index in range(len(self))])
    return f"torch.return_types.{type(self).__name__}(\n{fields})"


class _ValuesAndIndices(NamedTuple):
    values: object
    indices: object

    def __repr__(self): return _describe(self)


class cummax(_ValuesAndIndices): pass
class cummin(_ValuesAndIndices): pass
class kthvalue(_ValuesAndIndices): pass
class max(_ValuesAndIndices): pass
class median(_ValuesAndIndices): pass
class min(_ValuesAndIndices): pass
class mode(_ValuesAndIndices): pass
class nanmedian(_ValuesAndIndices): pass
class sort(_ValuesAndIndices): pass
class topk(_ValuesAndIndices): pass


class aminmax(NamedTuple):
    min: object
    max: object

    def __repr__(self): return _describe(self)
