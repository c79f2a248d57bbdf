import operator as op


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


print([f(7, 2) for f in (op.add, op.sub, op.mul, op.truediv, op.floordiv, op.mod, op.pow, op.lshift, op.rshift)])
print([f(6, 3) for f in (op.and_, op.or_, op.xor, op.lt, op.le, op.eq, op.ne, op.ge, op.gt, op.isub, op.ixor)])
print([f(-3) for f in (op.abs, op.neg, op.pos, op.inv, op.not_, op.truth, op.index)], op.is_(None, None), op.is_not(1, None))
items = [1, 2]
print(op.iadd(items, [2]) is items, op.concat("a", "b"), op.contains(items, 2), op.countOf(items, 2), op.indexOf(items, 2))
op.setitem(items, 0, 9)
op.delitem(items, 1)
print(items, op.getitem(items, slice(1)))
attempt(lambda: op.indexOf(items, 5))
print(op.itemgetter(1)("abc"), op.itemgetter("b", "a")({"a": 1, "b": 2}), op.itemgetter(0, "k"))
print(sorted([("b", 1), ("a", 2), ("c", 0)], key=op.itemgetter(1)), op.itemgetter(*items)(range(20)))
