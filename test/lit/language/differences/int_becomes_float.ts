# An int becomes a float where one is declared, and an empty sum of floats is a float.
# RUN: taper run %s | FileCheck --match-full-lines %s


def parameter(x: float):
    return x


def result() -> float:
    return 2


# CHECK: 1.0 2.0 3.0
variable: float = 3
print(parameter(1), result(), variable)

# CHECK-NEXT: 0.0 0.0
nothing: list[float] = []
print(sum(nothing), sum(x for x in [1.5] if x > 2))

# Nowhere else.
# CHECK-NEXT: 0 0 1.5 [1, 0.5]
print(sum([]), sum([1][1:]), sum([1, 0.5]), [1, 0.5])
