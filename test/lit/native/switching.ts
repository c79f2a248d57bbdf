# Each long loop switches over while it runs, and the last is compiled again once its indices turn negative.
# RUN: taper run --jit=blocking --jit-stats %s 2>&1 | FileCheck %s
# CHECK: 44999850000 150000 600000
# CHECK: 4 native units, {{[0-9][0-9]}} exits
#
# RUN: env TAPER_PERF_MAP=1 sh -c 'echo $$ >%t; exec taper run --jit=blocking %s'
# RUN: sh -c 'mv /tmp/perf-$(cat %t).map %t.map'
# RUN: FileCheck %s --check-prefix=PERF <%t.map
# PERF: {{^[0-9a-f]+ [0-9a-f]+}} taper.<module>.line[[#@LINE+2]].
total = 0
for index, item in enumerate([0] * 300000):
    total += index + item
odd = sum(each % 2 for each in range(300000))
pair, ones = [1, 1], 0
for index in range(600000):
    ones += pair[0 if index < 300000 else -1]
print(total, odd, ones)
