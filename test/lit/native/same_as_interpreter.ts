# What Python would word differently, or not raise at all, after the code has become native.
# RUN: not taper run --jit=off %s >%t.off 2>&1
# RUN: not taper run --jit=eager %s >%t.eager 2>&1
# RUN: diff %t.off %t.eager
# RUN: FileCheck %s <%t.eager
# RUN: FileCheck %s --check-prefix=WARNS <%t.eager
import sys
import traceback
import warnings


def overflows(form, limit):
    value = 0
    for index in range(limit):
        large = 2**62 if index == limit - 1 else 3
        value = form(large)
    return value


def report(form):
    try:
        print(overflows(form, 500))
    except OverflowError:
        print(traceback.format_exc())


# CHECK-COUNT-6: OverflowError
report(lambda x: x + x)
report(lambda x: -x - x - 1)
report(lambda x: x * 2)
report(lambda x: x << 1)
report(lambda x: x**2)
report(lambda x: int(x * 2.0))
report(lambda x: (x + 1) / 3 + (x + 1 > 2.0**62))


def down(levels):
    return 0 if levels == 0 else 1 + down(levels - 1)


def deepest():
    levels = 0
    try:
        while True:
            levels = down(levels) + 1
    except RecursionError:
        return levels


# CHECK: 998 48 1998
print(deepest(), sys.setrecursionlimit(50) or deepest(), sys.setrecursionlimit(2000) or deepest())


def complain(index):
    if index % 400 == 399:
        warnings.warn(f"at {index} while handling {sys.exception()!r}", stacklevel=2)


try:
    raise KeyError("outer")
except KeyError:
    for index in range(900):
        # WARNS: same_as_interpreter.ts:[[#@LINE+1]]: UserWarning: at 799 while handling KeyError('outer')
        complain(index)


def ratios(count):
    for index in range(count):
        yield 1 / (900 - index)


# CHECK: in ratios
# CHECK: ZeroDivisionError
print(sum(2 * each for each in ratios(1000)))
