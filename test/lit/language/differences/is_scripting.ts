# torch.jit.is_scripting() is True, and a branch that a constant rules out is not compiled.
# RUN: taper run %s | FileCheck --match-full-lines %s
import torch


def mode() -> str:
    if not torch.jit.is_scripting():
        import not_installed

        return eval(not_installed.CODE)
    return "scripting"


def size(value):
    return len(value) if isinstance(value, str) else value + 1


# CHECK: True scripting 2 3
print(torch.jit.is_scripting(), mode(), size("ab"), size(2))

if False:
    print("a" + 1)
