from collections import OrderedDict, deque

table = {key: key * key for key in range(40)}
for key in [*range(3, 30), 0, 39, 35]:
    del table[key]
print(list(reversed(table)), list(reversed(table.keys())), list(reversed({})))
print(list(reversed(table.values())), list(reversed(table.items())))

try:
    for key in reversed(table):
        del table[key]
except RuntimeError:
    print("changed", len(table))

# Each look at the newest item costs the same, however many there are.
recent = OrderedDict()
queue = deque()
total = 0
for key in range(20000):
    recent[key] = key
    queue.append(key)
    total += next(reversed(recent)) + next(reversed(recent.values())) + next(reversed(queue)) + queue.index(0)
print(total)

queue = deque("abca")
queue.appendleft("z")
print(list(reversed(queue)), queue.index("a"), queue.index("a", 2), queue.index("c", -3, -1))
try:
    queue.index("z", 1)
except ValueError as error:
    print(error)


class Scaled(deque):
    def __getitem__(self, index):
        return super().__getitem__(index) * 10


print(list(Scaled([1, 2])), list(reversed(Scaled([1, 2]))), Scaled([1, 2]).index(2), Scaled([1, 2])[1])
for items in (iter(queue), reversed(queue)):
    queue.pop()
    try:
        list(items)
    except RuntimeError as error:
        print(error)
