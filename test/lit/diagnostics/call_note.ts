# RUN: not taper check %s 2>&1 | FileCheck %s
import torch


def twice(x):
    return x + x + 1


twice(1)
twice("a")
# CHECK: call_note.ts:6:12: error: unsupported operand types for +: 'str' and 'int'
# CHECK: call_note.ts:10:1: note: in this call of twice(x: str)

# A mistake that the library meets is shown at the user's call.
print(sum(["a"]))
# CHECK: call_note.ts:[[#@LINE-1]]:7: error: unsupported operand types for +: 'int' and 'str'
torch.ones(2).sum(keep_dim=True)
# CHECK: call_note.ts:[[#@LINE-1]]:1: error: sum() has no keyword argument 'keep_dim'
# CHECK: note: did you mean 'keepdim'?
