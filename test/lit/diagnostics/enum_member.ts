# RUN: not taper run %s > %t.out 2> %t.err
# RUN: count 0 < %t.out
# RUN: FileCheck --strict-whitespace --match-full-lines %s < %t.err
from enum import Enum


class Color(Enum):
    RED = 1
    GREEN = 2


def favourite() -> Color:
    return Color.PURPLE


print("nothing runs")
print(favourite())

#      CHECK:{{.*}}enum_member.ts:13:12: error: enum 'Color' has no attribute 'PURPLE'
# CHECK-NEXT:   13 |     return Color.PURPLE
# CHECK-NEXT:      |            ^~~~~~~~~~~~
# CHECK-NEXT:note: its members are RED, GREEN
#  CHECK-NOT:{{.+}}
