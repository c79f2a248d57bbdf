# A program that fills its memory, in any way, can catch the error and go on. It can do so more than once.
# REQUIRES: address-limit
# RUN: ulimit -v 1300000
# RUN: timeout 300 taper run --jit=off %s | FileCheck %s --match-full-lines
# RUN: timeout 300 taper run %s | FileCheck %s --match-full-lines
import torch

ENDLESS = 10**8


class Link:
    def __init__(self, rest):
        self.rest, self.own = rest, None


def strings():
    kept = []
    for _ in range(ENDLESS):
        kept.append(str(len(kept)) * 20)
    return kept


def chain():
    head = None
    for _ in range(ENDLESS):
        head = Link(head)
    return head


def cycles():
    head = None
    for _ in range(ENDLESS):
        head = Link(head)
        head.own = [head]
    return head


def tables():
    kept = {}
    for _ in range(ENDLESS):
        kept[len(kept)] = {"size": len(kept)}
    return kept


def tensors():
    head = None
    for _ in range(ENDLESS):
        head = (head, torch.zeros(200))
    return head


# CHECK:      tensors 45 tensor(9.)
# CHECK-NEXT: strings 45 tensor(9.)
# CHECK-NEXT: chain 45 tensor(9.)
# CHECK-NEXT: tables 45 tensor(9.)
# CHECK-NEXT: cycles 45 tensor(9.)
for fill in (tensors, strings, chain, tables, cycles):
    try:
        fill()
    except (MemoryError, RuntimeError):
        print(fill.__name__, sum([int(str(digit)) for digit in range(10)]), torch.ones(3, 3).sum())
