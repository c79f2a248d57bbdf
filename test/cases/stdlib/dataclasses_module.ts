import copy
import dataclasses
from dataclasses import KW_ONLY, MISSING, InitVar, asdict, astuple, dataclass, field, fields, is_dataclass, replace
from typing import ClassVar


@dataclass(frozen=True)
class Key:
    name: str
    size: int = field(default=1, metadata={"unit": "B"})
    area: int = field(init=False)

    def __post_init__(self):
        object.__setattr__(self, "area", self.size**2)


@dataclass
class Tree:
    made: ClassVar[int] = 0
    key: Key
    seed: InitVar[int] = 0
    _: KW_ONLY
    children: list["Tree"] = field(default_factory=list)
    parent: "Tree | None" = field(default=None, compare=False)

    def __post_init__(self, seed):
        Tree.made += 1 + seed


@dataclass(eq=False, repr=False)
class Plain:
    value: int = 3


@dataclasses.dataclass(order=True, unsafe_hash=True)
class Task:
    priority: int
    payload: dict = field(default_factory=dict, compare=False)


@dataclass
class Problem(Exception):
    code: int


root = Tree(Key("root"), 10, children=[Tree(Key("leaf", 2))])
print(root, Tree.made, asdict(root), astuple(root.key), sep="\n")
root.children[0].parent = root
print(root)
twin = copy.deepcopy(root)
print(twin == root, twin.children[0].parent is twin, copy.copy(root).children is root.children, replace(root.key, size=3))
print([(each.name, each.type, each.default is MISSING, each.init, dict(each.metadata)) for each in fields(Key)])
print(is_dataclass(root), is_dataclass(Key), is_dataclass(3), Plain() == Plain(), Plain.value, len({Task(1), Task(1, {"a": 1})}))
print(min(Task(2), Task(1, {1: 2})), Task(1) == 1, Tree.__match_args__, vars(Task(5)))
try:
    raise Problem(4)
except Problem as error:
    print(repr(error), error.code, error)
