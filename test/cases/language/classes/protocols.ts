from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping, MutableSet, Sequence
from functools import total_ordering
from typing import Generic, Protocol, TypedDict, TypeVar, cast, overload, runtime_checkable

T = TypeVar("T")


@runtime_checkable
class Closer(Protocol):
    def close(self) -> str: ...


class Door:
    def close(self) -> str:
        return "shut"


def shut(thing: Closer) -> str:
    return thing.close().upper()


class Shape(ABC):
    @property
    @abstractmethod
    def area(self) -> float: ...

    @classmethod
    @abstractmethod
    def unit(cls) -> "Shape": ...

    def report(self) -> str:
        return f"{self.area:.1f}"


class Square(Shape):
    def __init__(self, side: float) -> None:
        self.side = side

    @property
    def area(self) -> float:
        return self.side**2

    @classmethod
    def unit(cls) -> "Square":
        return cls(1.0)


class Evens(Sequence[int]):
    def __len__(self) -> int:
        return 3

    def __getitem__(self, index):
        if index >= 3:
            raise IndexError(index)
        return 2 * index


class Store(MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key]

    def __setitem__(self, key, value):
        self.data[key] = value

    def __delitem__(self, key):
        del self.data[key]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


class Bag(MutableSet):
    def __init__(self, items=()):
        self.items = list(dict.fromkeys(items))

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)

    def add(self, item):
        if item not in self:
            self.items.append(item)

    def discard(self, item):
        self.items = [each for each in self.items if each != item]


class Countdown(Iterator[int]):
    def __init__(self, start: int) -> None:
        self.left = start

    def __next__(self) -> int:
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


@total_ordering
class Rank:
    def __init__(self, level):
        self.level = level

    def __eq__(self, other):
        return self.level == other.level

    def __gt__(self, other):
        return self.level > other.level


class Cell(Generic[T]):
    def __init__(self, value: T) -> None:
        self.value = value

    def map[U](self, function: Callable[[T], U]) -> "Cell[U]":
        return Cell(function(self.value))


class Movie(TypedDict, total=False):
    title: str
    year: int


@overload
def twice(value: int) -> int: ...
@overload
def twice(value: str) -> str: ...
def twice(value: int | str) -> int | str:
    return value * 2


def main() -> None:
    print(shut(Door()), isinstance(Door(), Closer), isinstance(3, Closer), Square.unit().report())
    try:
        Shape()
    except TypeError:
        print("abstract")
    print(list(Evens()), 4 in Evens(), list(reversed(Evens())), Evens().index(2), list(Countdown(3)))
    store = Store()
    store.update({"a": 1}, b=2)
    print(store.setdefault("c", 3), store.pop("a"), store.get("z"), list(store.items()), store == {"b": 2, "c": 3}, dict(store))
    bag = Bag("abca")
    bag |= {"d"}
    print(list(bag), list(bag & Bag("cx")), list(bag - {"a"}), bag <= Bag("abcde"))
    for value in [[1], (1,), "s", {1: 2}, {1}, range(2), iter([]), len, Door, Evens(), store, None]:
        print([isinstance(value, kind) for kind in (Iterable, Iterator, Sequence, Mapping, Callable, Hashable)], callable(value))
    print(issubclass(list, Sequence), Rank(1) <= Rank(2), Rank(2) >= Rank(2), Rank(3) < Rank(2), max(Rank(1), Rank(5)).level)
    print(Cell[int](2).map(str).map(len).value, Cell("a").value.upper())
    movie: Movie = {"title": "Up", "year": 2009}
    print(movie["title"].upper(), movie["year"] + 1, Movie(title="It"), twice(2) + 1, twice("a").upper())
    mixed: list[int | str] = [1, "a"]
    print(cast(int, mixed[0]) + 1)


main()
