# Cycles that native code makes are collected, and a long chain that it drops is freed without recursion.
# RUN: taper run --jit=blocking %s | FileCheck %s
# CHECK: 3000000 done True
class Link:
    def __init__(self, next):
        self.next, self.load = next, [0.0] * 100


def churn(count):
    kept = [Link(None)]
    for _ in range(count):
        link = Link(None)
        link.next = Link(link)
        kept[0] = link
    return count


class Chain:
    def __init__(self, rest):
        self.rest = rest


def chain(count):
    head = Chain(None)
    for _ in range(count):
        head = Chain(head)
    return "done" if head.rest else ""


def peak_kilobytes():
    with open("/proc/self/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0])


print(churn(3000000), chain(3000000), peak_kilobytes() < 1500000)
