# The loop's own test covers the index, and the list keeps each item alive. So the loop has no count and no second test.
# RUN: env TAPER_PRINT_NATIVE=1 taper run --jit=blocking %s 2>&1 | FileCheck %s
# CHECK-LABEL: define { i64, i64 } @taper.longest.
# CHECK-NOT:   {{store i32|icmp u[lg][te] i64}}
# CHECK:       {{^}}}
def longest(words):
    most = 0
    for index in range(len(words)):
        most = max(most, len(words[index]))
    return most


WORDS = ["ab", "cde"]
for _ in range(100000):
    longest(WORDS)
