# One call meets more kinds of operands than it looks through one by one, and meets each again in another order.
from typing import Any


def describe(left: Any, right: Any) -> str:
    return f"{type(left).__name__}/{type(right).__name__}"


functions: list[Any] = [describe, lambda a, b: repr(a), lambda a, b: repr(b), lambda a, b: str(a == b)]
values: list[Any] = [1, 2.5, "three", None, True, b"six", (7,), [8], {9: 10}]
calls = [(f, a, b) for f in range(4) for a in range(9) for b in range(9)]
results = {(f, a, b): functions[f](values[a], values[b]) for f, a, b in calls[::-7] + calls}
for _ in range(3):
    print(all(functions[f](values[a], values[b]) == results[f, a, b] for f, a, b in reversed(calls)))
print([results[each] for each in calls[::13]])
