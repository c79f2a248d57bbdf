class Point:
    def __init__(self, x, tags):
        self.x = x
        self.tags = tags

    def __repr__(self):
        return f"Point({self.x})"


class Money:
    def __format__(self, specification):
        return "$" + specification


class Echo:
    def __getitem__(self, key):
        return key.upper()


point = Point(1.5, ["a", "é"])
patterns = [
    "{} {}", "{1}{0}{1}", "{{{}}}", "{0!r:>12}|{0!s}", "{0.x:.2f} {0.tags[1]!a}", "{name:*^{width}}", "{!r:{}}|",
    "{table[k]} {table[2]} {table[a:b]}", "{name[1]}", "{1:+08,d} {1:#x} {1:_b} {1:c} {1:e} {1:.0%}", "{", "}", "{0", "{2}",
    "{missing}", "{} {0}", "{0} {}", "{0!x}", "{0.nothing}", "{0.}", "{table[q]}", "{1:{1:{1}}}", "{1:,x}", "{1:+c}", "{1:.2}",
    "{name:d}", "{0:>4}", "{0.tags[2]}", "{1:z}",
]
for pattern in patterns:
    try:
        print(pattern.format(point, 33, name="né", width=6, table={"k": 1, 2: "two", "a:b": None}))
    except (ValueError, LookupError, AttributeError, TypeError) as error:
        print(pattern, type(error).__name__)

print("{:abc} {}".format(Money(), Money()), "plain".format(), "{self}".format(self=1), "{:#}".format(1e20))
print("{a}-{b:>{w}}".format_map({"a": 1, "b": 2.5, "w": 5}), "{one} {two}".format_map(Echo()))
print("%(a(b))s %(n)5.1f" % {"a(b)": 1, "n": 2}, "%c%c|%3c" % ("é", 233, 65), "none" % [1])
for pattern in ["%c", "%d", "%s %s", "%", "%y", "%(k)s", ""]:
    try:
        print(pattern % ("ab",))
    except (ValueError, TypeError) as error:
        print(pattern, type(error).__name__)
