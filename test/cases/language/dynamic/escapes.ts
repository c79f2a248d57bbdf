# Code that is reached only through Any may store new types where checked code reads them.
from typing import Any

seen = [0]
latest = 0


class Box:
    def __init__(self):
        self.content = 1

    def fill(self, value):
        global latest
        self.content = value
        seen.append(value)
        latest = [value]


def launder(value: Any) -> Any:
    return value


box = Box()
numbers = [1, 2]
table = {"a": (1, [2])}
launder(box).fill("text")
launder(numbers).append(2.5)
launder(table)["a"][1].append(None)
launder(lambda: seen.append((1, 2)))()
print(box.content * 2, [each * 2 for each in seen], latest, [each + 1 for each in numbers], table["a"][1])

for value in [launder(3), launder(2.5), launder("ab"), launder([1]), launder(None), launder(box)]:
    try:
        print(value * 2, value + value, bool(value), isinstance(value, (int, str)))
    except TypeError:
        print("TypeError", hasattr(value, "fill"))
print(launder(max)(1, 5, key=lambda n: -n), launder(Box)().content, launder(range(5))[1:3], [*launder("xy")])
