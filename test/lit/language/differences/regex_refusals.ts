# What cannot be matched in linear time is refused by name.
# RUN: taper run %s | FileCheck %s
import re

# CHECK: a back-reference is not supported{{.*}} at position 3
# CHECK-NEXT: a back-reference is not supported
# CHECK-NEXT: a conditional back-reference is not supported
# CHECK-NEXT: look-around (a look-ahead) is not supported
# CHECK-NEXT: look-around (a look-behind) is not supported
# CHECK-NEXT: an atomic group is not supported
# CHECK-NEXT: a possessive quantifier is not supported
for pattern in [r"(a)\1", r"(?P<a>a)(?P=a)", r"(a)?(?(1)b)", r"a(?!b)", r"(?<=a)b", r"(?>a)", r"a*+"]:
    try:
        re.compile(pattern)
    except re.error as error:
        print(error)

# Python would not finish this.
# CHECK-NEXT: None
print(re.match(r"(a+)+b", "a" * 100000))
