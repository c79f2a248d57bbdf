"""Names for annotations. The checker knows the forms by their names; the rest admit any value."""

TYPE_CHECKING = False

List = list
Dict = dict
Set = set
Tuple = tuple


class Any: pass
class Union: pass
class Optional: pass
class Literal: pass
class Final: pass
class ClassVar: pass
class Annotated: pass
class Generic: pass
class Protocol: pass
class Callable: pass
class Iterable: pass
class Iterator: pass
class Generator: pass
class Sequence: pass
class Mapping: pass
class Type: pass
class TypeAlias: pass
class Self: pass
class NoReturn: pass
class Never: pass


class TypeVar:
    def __init__(self, name: str, *constraints, bound=None, covariant: bool = False, contravariant: bool = False):
        self.__name__ = name


def cast(declared, value):
    return value
