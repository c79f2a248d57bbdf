# An object has the attributes that its class body or its methods annotate or assign, and no others.
# RUN: taper run %s | FileCheck --match-full-lines %s
# RUN: echo 'point.extra = 4' | cat %s - > %t.ts
# RUN: not taper run %t.ts 2>&1 | FileCheck %s --check-prefix=ADDED
# ADDED: error: {{.*}} has no attribute 'extra'
from typing import Any


class Point:
    annotated: int
    assigned = 0

    def never_called(self):
        self.in_a_method = 0


def extend(target: Any):
    target.extra = 4


# CHECK: 1 2 3
point = Point()
point.annotated, point.assigned, point.in_a_method = 1, 2, 3
print(point.annotated, point.assigned, point.in_a_method)

# CHECK-NEXT: AttributeError
try:
    extend(point)
except AttributeError:
    print("AttributeError")
