# A built-in exception's text may differ from Python's. Its class, and text that the program gave it, may not.
# RUN: taper run %s | FileCheck --match-full-lines %s
import torch

# CHECK:      ZeroDivisionError: {{.+}}
# CHECK-NEXT: IndexError: {{.+}}
# CHECK-NEXT: ValueError: {{.+}}
# CHECK-NEXT: UnicodeDecodeError: {{.+}}
# CHECK-NEXT: FileNotFoundError: {{.+}}
for attempt in [lambda: 1 // 0, lambda: [1][1], lambda: int("x"), lambda: b"\xff".decode(), lambda: open("")]:
    try:
        attempt()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")

# CHECK-NEXT: ValueError('mine') mine
# CHECK-NEXT: KeyError('mine') 'mine'
# CHECK-NEXT: TypeError('mine', 2) ('mine', 2)
for given in [ValueError("mine"), KeyError("mine"), TypeError("mine", 2)]:
    try:
        raise given
    except Exception as error:
        print(repr(error), error)

# So may the name after `grad_fn=`.
# CHECK-NEXT: tensor([2.], grad_fn=<{{.+}}>)
print(torch.ones(1, requires_grad=True) * 2)
