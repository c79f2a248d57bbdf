# What is printed parses, verifies, and prints the same again.
# RUN: taper opt %s > %t.tir && taper opt %t.tir | diff %t.tir -
# RUN: FileCheck %s < %t.tir
# RUN: for case in %root/test/cases/language/*/*.ts %root/test/cases/reported/*.ts; do \
# RUN:   test -f ${case%%.ts}.out || continue; \
# RUN:   taper opt $case > %t.tir && taper opt %t.tir | diff %t.tir - || exit 1; \
# RUN: done
# RUN: taper opt %root/bench/fusion/box_iou.ts --entry run --input 'float32[9,4]' --input 'float32[4,4]{1,4}' > %t.tir
# RUN: taper opt %t.tir | diff %t.tir -


# CHECK-LABEL: generator func @halves(%0: int) -> Any {
# CHECK:         loop ^0
# CHECK:           yield
# CHECK:           continue ^0
def halves(n):
    while n > 0:
        yield n
        n //= 2


# CHECK-LABEL: func @<lambda>
for half in halves(4):
    try:
        print((lambda: 1 / (half - 1))(), "it's \"é\"\n", (None, ..., -0.0, 1e999))
    except ZeroDivisionError:
        pass
