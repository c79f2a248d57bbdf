# Types that grow without bound end in Any, and still give the right values.
def wrap(value, depth):
    return value if depth == 0 else wrap((value,), depth - 1)


def lengthen(items, count):
    return items if count == 0 else lengthen(items + (count,), count - 1)


def compose(function, times):
    return function if times == 0 else compose(lambda x: function(x) + 1, times - 1)


nested = []
pair = 0
stream = iter(range(3))
for step in range(12):
    nested = [nested]
    pair = (pair, step)
    stream = (item + 1 for item in stream)
print(wrap(1, 10), sum(lengthen((), 300)), compose(abs, 50)(-1), nested, pair, list(stream))
