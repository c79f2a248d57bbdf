a, b = {1, 2, 3}, frozenset([3, 4])
print(sorted(a | b), type(a | b).__name__, type(b | a).__name__, sorted(a ^ b), a & b, b - a, frozenset(), b == {4, 3}, {3} < b)
print({b: "x"}[frozenset((4, 3))], sorted(a.union([7], (8,))), a.intersection([1, 2], {2}), a.difference([1], [2]))
print(sorted(a.symmetric_difference([3, 5])), a.isdisjoint([9]), a.issubset(range(5)), b.issuperset([3]), isinstance(b, set))
a.update([4], [5])
a.difference_update([1])
a.intersection_update(range(5))
a.symmetric_difference_update([2, 6])
a -= {3}
a ^= {4, 7}
print(sorted(a), {9}.pop(), len({frozenset({1, 2}), frozenset({2, 1}), frozenset({3})}))
table = {"a": 1, "b": 2}
print(table.keys() - {"a"}, {"b", "c"} & table.keys(), ("a", 1) in table.items(), table.items() & {("b", 2)}, table.keys() == {"a", "b"})
print([1, 2, 1].index(1, 1, 3), slice(1, None).indices(4), list(iter([3, 2, 1, 0].pop, 2)), table.keys() >= {"a"})
for action in (set().pop, lambda: hash([1]), lambda: {{1}}):
    try:
        action()
    except (KeyError, TypeError) as error:
        print(type(error).__name__)
