# RUN: sh -c 'taper run %s --jit=off one --two -I; echo "status $?"' | FileCheck %s
# RUN: sh -c 'taper run --jit off %s -- --jit=off; echo "status $?"' | FileCheck %s --check-prefix=ESCAPED
# CHECK:        ['one', '--two', '-I']
# CHECK-NEXT:   status 4
# ESCAPED:      ['--jit=off']
# ESCAPED-NEXT: status 2
import sys

print(sys.argv[1:])
sys.exit(len(sys.argv))
