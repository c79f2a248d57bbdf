"""Specialised containers."""
from ._counter import Counter
from ._deque import deque
from ._mappings import ChainMap, OrderedDict, UserDict, defaultdict


def namedtuple(typename, field_names, *, defaults=None):
    return _ops.static.reject("namedtuple must be called directly, with its name and fields written out")
