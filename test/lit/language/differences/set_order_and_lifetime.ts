# A set iterates in insertion order. An object goes with its last reference, and a class cannot have a __del__.
# RUN: taper run %s | FileCheck --match-full-lines %s
# RUN: printf 'class C:\n    def __del__(self): pass\nC()\n' > %t.ts
# RUN: not taper run %t.ts 2>&1 | FileCheck %s --check-prefix=FINALISER
# FINALISER: error: {{.*}}__del__

# CHECK: {3, 1, 2} frozenset({9, 0}) {'b', 'a', 'n'}
numbers = {3, 1, 2}
print(numbers, frozenset([9, 0]), set("banana"))

# CHECK-NEXT: [1, 2, 3] {1, 2, 3, 0}
numbers.remove(3)
numbers.update([3, 1])
print(list(numbers), numbers | {0})


def watched():
    try:
        yield
    finally:
        print("freed")


# CHECK-NEXT: one reference left
# CHECK-NEXT: freed
# CHECK-NEXT: none left
first = second = [watched()]
next(first[0])
del first
print("one reference left")
del second
print("none left")
