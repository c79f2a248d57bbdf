# RUN: taper opt --emit=ast %s | FileCheck %s --check-prefix=AST
# RUN: taper opt --emit=types %s | FileCheck %s --check-prefix=TYPES
# RUN: taper opt --emit=ir %s | FileCheck %s --check-prefix=IR
# RUN: taper opt --emit=bytecode %s | FileCheck %s --check-prefix=CODE
import torch


def twice(x):
    return x + x


def gather(flag):
    found = []
    other = list(range(2))
    found.append(1 if flag else "one")
    best = None
    for item in other:
        best = item
    unknown = torch.ones(1).tolist()
    return found, best, unknown[0]


twice(1), twice(2.5), twice("ab"), gather(True)

# AST:      FunctionDef @8:1
# AST:        body: Return @9:5
# AST-NEXT:     value: Binary op=+ @9:12

# TYPES:      def twice(x: int) -> int
# TYPES-NEXT: def twice(x: float) -> float
# TYPES-NEXT: def twice(x: str) -> str
# TYPES-NEXT: def gather(flag: bool) -> tuple[list[int | str], int | None, Any]
# TYPES-NEXT:   found: list[int | str]
# TYPES-NEXT:   other: list[int]

# IR-LABEL: func @twice(%0: int) -> int {
# IR-NEXT:    %1: int = int.add %0, %0
# IR-NEXT:    return %1
# IR-LABEL: func @gather
# IR:         dynamic ('method', '__getitem__')

# CODE-LABEL: code @twice: 2 registers
# CODE-NEXT:    r1 = IntAdd r0, r0
# CODE-NEXT:    Return r1
# CODE-LABEL: code @twice.2
# CODE-NEXT:    r1 = StrAppend r0, r0
# CODE-NEXT:    Release r0
