# RUN: sh -c 'timeout --foreground --preserve-status -k 60 -s INT 2 taper run --jit=eager %s loop' | FileCheck %s
# RUN: sh -c 'timeout --foreground --preserve-status -k 60 -s INT 2 taper run --jit=eager %s calls' | FileCheck %s
# CHECK:      closed
# CHECK-NEXT: interrupted
import itertools
import sys


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def spin():
    try:
        if sys.argv[1] == "calls":
            fibonacci(90)
        for index, _ in enumerate(itertools.repeat(0)):
            if index < 0:
                break
    finally:
        print("closed")


try:
    spin()
except KeyboardInterrupt:
    print("interrupted")
