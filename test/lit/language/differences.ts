# The deliberate differences from Python, which the reference cannot record.
# RUN: taper run %s | FileCheck --match-full-lines %s


def half(x: float) -> float:
    return x


# CHECK: 3.0 0.0 0.0 0 0 1.5
nothing: list[float] = []
print(half(3), sum(nothing), sum(x for x in [1.5] if x > 2), sum([]), sum([1][1:]), sum([1, 0.5]))

# CHECK-NEXT: {3, 1, 2}
print({3, 1, 2})

# CHECK-NEXT: OverflowError
# CHECK-NEXT: ValueError
# CHECK-NEXT: ValueError
for base, exponent in [(2, 63), (2, -1), (-8.0, 0.5)]:
    try:
        print(base**exponent)
    except (OverflowError, ValueError) as error:
        print(type(error).__name__)
