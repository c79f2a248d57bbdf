# Once these functions are native code, they call nothing but their exit, which takes the number of a cause.
# RUN: env TAPER_PRINT_NATIVE=1 taper run --jit=blocking %s 2>&1 | FileCheck %s
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int


class Span:
    def __init__(self, low, high):
        self.low, self.high = low, high


def ends(items):
    return items[0], items[-1]


# CHECK-LABEL: define { i64, i64 } @taper.temporaries.
# CHECK-NOT:   call {{.*}}inttoptr
# CHECK:       call { i64, i64 } inttoptr {{.*}}, i32 %cause
# CHECK-NOT:   call {{.*}}inttoptr
# CHECK:       {{^}}}
def temporaries(items, text, step):
    total = 0
    for index, (item, letter) in enumerate(zip(items, text)):
        span = Span(*ends(items))
        total += Point(index, item).y * (span.high - span.low) + letter.isdigit()
    return total + sum(each * step for each in reversed(range(0, 9, step)))


for _ in range(30000):
    temporaries([1, 2, 3], "a1b", 2)
