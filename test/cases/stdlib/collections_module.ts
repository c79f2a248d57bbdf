import copy
from collections import ChainMap, Counter, OrderedDict, UserDict, defaultdict, deque

counts = Counter("mississippi")
counts.subtract({"m": 3})
print(counts, +counts, -counts, counts.most_common(1), sorted(Counter(a=2).elements()), Counter(), counts.total())
counts += Counter("ab")
del counts["absent"]
print(counts, Counter("ab") | Counter("bb"), Counter("a") <= Counter("aa"), Counter(a=1, b=0) == Counter(a=1), Counter("a") == {"a": 1})

tree = defaultdict(lambda: defaultdict(int))
tree["a"]["b"] += 2
print({key: dict(value) for key, value in tree.items()}, defaultdict(set, a={1}), defaultdict(None).get(1))
lists = defaultdict(list, {1: [2]})
twin = copy.deepcopy(lists)
twin[1].append(3)
twin[2].append(4)
print(lists, twin, lists.copy() | {5: []}, lists == {1: [2]})

order = OrderedDict.fromkeys("abc", 0)
order.move_to_end("c", last=False)
order.move_to_end("a")
print(order, order.keys(), list(reversed(order)), order == OrderedDict(a=0, b=0, c=0), order == dict(a=0, b=0, c=0), OrderedDict())
for key in range(20000):
    order[key] = key
    if len(order) > 3:
        order.popitem(last=False)
print(order, order.popitem())

ring = deque(range(6), maxlen=6)
ring.rotate(-2)
ring.appendleft(9)
ring[1] = 8
del ring[-1]
ring.insert(2, 7)
ring.remove(4)
print(ring, ring.maxlen, list(reversed(ring)), ring.index(7), ring.count(8), 5 in ring, deque("ab") + deque("c"), deque() == deque())
queue = deque()
for step in range(1000):
    queue.append(step)
    queue.appendleft(-step)
    if step % 3 == 0:
        queue.pop()
print(len(queue), queue[0], queue[-1], queue[500], [queue.popleft() for _ in range(3)], bool(deque()))


def mutate():
    for item in queue:
        queue.append(item)


for action in (deque().pop, deque().popleft, lambda: ring[9], mutate, OrderedDict().popitem, lambda: defaultdict(None)[1]):
    try:
        action()
    except (IndexError, RuntimeError, KeyError) as error:
        print(type(error).__name__)

scopes = ChainMap({"a": 1}, {"a": 2, "b": 3})
inner = scopes.new_child()
inner["b"] = 4
print(inner, inner["a"], dict(inner), inner.parents, len(scopes), list(scopes.values()))


class Doubling(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value * 2)


print(Doubling(a=1), Doubling({"b": 2}).copy(), list(Doubling(c=3).items()))
