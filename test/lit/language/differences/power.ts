# The type of a power does not depend on values that are known only as it runs.
# RUN: taper run %s | FileCheck --match-full-lines %s

# CHECK: 8 0.5 0.5 -512.0
print(2**3, 2**-1, 2.0 ** int("-1"), (-8.0) ** 3.0)

# CHECK-NEXT: ValueError
# CHECK-NEXT: ValueError
for base, exponent in [(2, -1), (-8.0, 0.5)]:
    try:
        print(base**exponent)
    except ValueError:
        print("ValueError")
