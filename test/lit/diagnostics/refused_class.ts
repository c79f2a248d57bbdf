# A class that cannot be defined is one error, however much it is used.
# RUN: not taper check %s 2>&1 | FileCheck %s --implicit-check-not=": error:"
from enum import Enum


class Lenient(Enum):
    A = 1

    def __getattribute__(self, name):  # CHECK: [[#@LINE]]:9: {{e}}rror: defining '__getattribute__' is not supported
        return Lenient.A


class Short:
    def __del__(self):  # CHECK: [[#@LINE]]:9: {{e}}rror: defining '__del__' is not supported
        pass


print(Lenient.A, Lenient(5), Lenient["A"].name, Lenient.A.upper(), list(Lenient), Short())
