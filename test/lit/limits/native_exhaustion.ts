# The collector's list of starting points may be what cannot grow, in the middle of native code.
# REQUIRES: address-limit
# RUN: ulimit -v 1300000
# RUN: timeout 300 taper run --jit=blocking %s | FileCheck %s --match-full-lines
class Link:
    def __init__(self, rest):
        self.rest = rest
        self.own = self


head = None
try:
    for _ in range(10**8):
        head = Link(head)
except MemoryError:
    print("caught")  # CHECK: caught
