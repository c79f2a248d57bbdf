# What only may fail is an error where a function is fully annotated, or with --strict.
# RUN: not taper check %s 2>&1 | FileCheck %s --implicit-check-not=": error:"
# RUN: not taper check --strict %s 2>&1 | FileCheck %s --check-prefixes=CHECK,STRICT


def annotated(x: int | None) -> int:
    return x + 1  # CHECK: [[#@LINE]]:12: {{e}}rror: unsupported operand types for +: 'None' and 'int'


def plain(x):
    return x + 1  # STRICT: [[#@LINE]]:12: {{e}}rror: unsupported operand types for +: 'None' and 'int'


def narrowed(x: int | None) -> int:
    return 0 if x is None else x + 1


for value in [1, None]:
    plain(value)
